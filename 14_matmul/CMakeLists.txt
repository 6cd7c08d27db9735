primer_program(roofline SANITIZE_ARGS --n 1009 --repeat 1)
primer_test(roofline n_1 ARGS --n 1)
primer_test(roofline beyond_memory ARGS --n 2^42 EXIT 2 MATCH "memory")
primer_fault(roofline one_step_short FROM "int step = 0" TO "int step = 1" ARGS --n 33)

set(awkward --m 131 --n 259 --k 37 --repeat 1) # More than one tile each way, and ragged edges.
primer_program(matmul_naive SANITIZE_ARGS ${awkward})
primer_program(matmul_tiled SANITIZE_ARGS ${awkward})
primer_program(matmul_registers SANITIZE_ARGS ${awkward})
primer_program(matmul_pipelined SANITIZE_ARGS ${awkward})
primer_program(matmul_planned SANITIZE_ARGS ${awkward})
# The sanitizer would otherwise spend its time inside the library's own kernels.
primer_program(matmul_cublas LIBS cublas SANITIZE_ARGS ${awkward} SANITIZE_TOOLS memcheck)

# test_shapes(PROGRAM MxNxK ...): those shapes, and the ones that every program must manage.
function(test_shapes program)
  set(runs 1x1x1 1x300x5 300x1x5 3x2x70 131x259x19 ${ARGN})
  if(PRIMER_USES STREQUAL "gpu")
    # The second has more rows of tiles than blockIdx.y could count.
    list(APPEND runs 1021x1031x1033 8400001x3x2 5x7x100003)
  endif()
  list(TRANSFORM runs REPLACE "(.+)x(.+)x(.+)" "--m \\1 --n \\2 --k \\3")
  primer_runs(${program} shapes EACH ${runs} ARGS --repeat 1)
  primer_test(${program} beyond_memory ONLY emulator ARGS --m 2^21 --n 2^21 --k 1 EXIT 2
              MATCH "memory")
endfunction()

test_shapes(matmul_naive)
test_shapes(matmul_tiled)
test_shapes(matmul_registers)
# The kernel for n divisible by 4, with k on both sides of one stage and of a full pipeline.
test_shapes(matmul_pipelined 5x4x7 5x4x8 5x4x9 5x4x16 5x4x24 5x4x25 131x260x19)
# The last two are cut into slices, of which the last is short.
test_shapes(matmul_planned 67x132x33 5x4x97 5x4x321 3x5x321)
test_shapes(matmul_cublas)
if(PRIMER_USES STREQUAL "gpu")
  primer_runs(matmul_planned sliced_tilings ARGS --repeat 1
              EACH "--m 64 --n 4096 --k 4099" "--m 4096 --n 63 --k 4099" "--m 255 --n 4096 --k 4099")
endif()
primer_test(matmul_planned fills_the_device ONLY emulator ARGS --m 3 --n 4 --k 320
            MATCH " 1: 32 x 64, 1 slice.* 10: 32 x 64, 10 slices +model: 2 launches")

set(huge SMALL --m 33 --n 36 --k 2 ARGS --m 65600 --n 65600 --k 2)
primer_huge_test(matmul_planned SOURCE huge/matmul.cu ${huge}) # and every earlier step
primer_huge_test(matmul_cublas SOURCE huge/matmul_cublas.cu ${huge})

if(PRIMER_SANITIZE)
  foreach(tool memcheck racecheck)
    primer_test(matmul_pipelined aligned_${tool} ARGS --m 131 --n 260 --k 37 --repeat 1
                LABELS sanitizer UNDER "${PRIMER_SANITIZER}" --tool ${tool} --error-exitcode 99)
  endforeach()
endif()

set(small --m 70 --n 72 --k 37 --repeat 1)
primer_fault(matmul_tiled last_tile_lost FROM "start < k;" TO "start + TILE <= k;" ARGS ${small})
primer_fault(matmul_registers last_element_unwritten FROM "if (row < m && col < n)"
             TO "if (row < m && col < n && row * n + col + 1 < m * n)" ARGS ${small}
             MATCH "element 5039 was never written")
primer_fault(matmul_pipelined stale_stage IN pipeline.h FROM "spare = reading;" TO "spare = last;"
             ARGS ${small})
primer_fault(matmul_planned first_slice_lost FROM "unsigned s = 0" TO "unsigned s = 1"
             ARGS --m 3 --n 4 --k 320 --repeat 1)
# The tolerance must tell FP32 from TF32, or a library could win the benchmark by rounding.
primer_fault(matmul_naive tf32_input FROM "+= a[row * k + i]"
             TO "+= __uint_as_float((__float_as_uint(a[row * k + i]) + 0x1000) & ~0x1fffu)"
             ARGS --m 8 --n 8 --k 4096 --repeat 1)
