set(awkward --nx 1032 --ny 6 --repeat 1) # Two warps hold a row, and the second has one pack.
# One value, one pack, ragged rows, the longest row that registers hold, and the next after it.
set(shapes 1x5 8x5 31x5 260x5 1032x5 16384x2 16392x2)
if(PRIMER_USES STREQUAL "gpu")
  list(APPEND shapes 8x70001 1000003x5)
endif()
list(TRANSFORM shapes REPLACE "(.+)x(.+)" "--nx \\1 --ny \\2")
foreach(program softmax layer_norm)
  primer_program(${program} SANITIZE_ARGS ${awkward})
  primer_runs(${program} shapes EACH ${shapes} ARGS --repeat 1)
  primer_test(${program} beyond_memory ARGS --nx 2^21 --ny 2^21 EXIT 2 MATCH "memory")
endforeach()

# The tolerance of FP32 must notice one weight left out of 4096, and n - 1 in place of n.
primer_fault(softmax last_score_lost FROM "sum += held[j];"
             TO "sum += threadIdx.x + j == 0 ? 0 : held[j];" ARGS --nx 4096 --ny 1 --repeat 1
             MATCH "wrong result: in registers")
primer_fault(layer_norm sample_variance FROM "blockSum(squares) * share"
             TO "blockSum(squares) / (n - 1)" ARGS --nx 4096 --ny 1 --repeat 1
             MATCH "wrong result: add, then in registers")

set(older "")
if(PRIMER_USES STREQUAL "gpu") # The emulated device has what it needs, and so must never skip.
  set(older MAY_SKIP "needs compute capability|built for compute_")
endif()
set(awkward --heads 2 --m 131 --n 141 --repeat 1)
primer_program(attention SANITIZE_ARGS ${awkward})
primer_program(attention_flash ${older} SANITIZE_ARGS ${awkward})

# test_shapes(PROGRAM HEADSxQUERIESxKEYSxSIZE ...). With more queries than keys, the first are
# fully masked in the causal run.
function(test_shapes program)
  set(runs ${ARGN})
  if(PRIMER_USES STREQUAL "gpu")
    list(APPEND runs 3x1021x1031x128 2x1031x521x64 70001x1x2x64 1x3x100003x64)
  endif()
  list(TRANSFORM runs REPLACE "(.+)x(.+)x(.+)x(.+)" "--heads \\1 --m \\2 --n \\3 --k \\4")
  primer_runs(${program} shapes EACH ${runs} ARGS --repeat 1)
  primer_test(${program} beyond_memory ONLY emulator ARGS --heads 4096 --m 2^20 EXIT 2 MATCH "memory")
endfunction()

test_shapes(attention 1x1x1x1 3x21x35x33 2x37x9x128 1x1x300x7)
test_shapes(attention_flash 1x1x1x64 2x131x141x64 1x33x193x128 2x140x5x128)
if(PRIMER_USES STREQUAL "gpu")
  primer_huge_test(attention_flash SOURCE huge/repeats.cu SMALL --ny 4 ARGS --ny 2^21+5)
endif()
primer_test(attention large_head ARGS --k 129 EXIT 2 MATCH "size of a head, must be at most 128")
primer_test(attention_flash other_head ARGS --k 80 EXIT 2 MATCH "must be 64 or 128")
primer_test(attention_flash no_conflicts ONLY emulator ARGS --m 128 --n 64 --k 128
            MATCH "flash +model: 1 launch, 192 requests of 16.0 sectors, 0 bank conflicts")

primer_fault(attention output_not_shrunk FROM "out[o] *= shrink;" TO "" ARGS --m 3 --n 99 --repeat 1
             MATCH "wrong result: tiled")
# Even with weights in bfloat16, one key too many among 512 must show.
primer_fault(attention_flash sees_the_next_key FROM "first + 8 * row + lane / 4)"
             TO "first + 8 * row + lane / 4 + 1)" ARGS --heads 1 --m 16 --n 512 --repeat 1
             MATCH "wrong result: flash, causal")
