primer_program(small_floats SANITIZE_ARGS --n 1009)
primer_runs(small_floats sizes EACH "--n 1" "--n 251" "--n 252")

set(awkward --m 131 --n 264 --k 200 --repeat 1) # More than one tile each way, and ragged edges.
set(older "")
if(PRIMER_USES STREQUAL "gpu") # The emulated device has what these need, and so must never skip.
  set(older MAY_SKIP "needs compute capability|built for compute_")
endif()
primer_program(matmul_wmma ${older} SANITIZE_ARGS ${awkward})
primer_program(matmul_mma ${older} SANITIZE_ARGS ${awkward})
foreach(program matmul_wgmma matmul_roles)
  # The sanitizer's other tools are slow enough to run into the limit on a wait.
  primer_program(${program} NVCC_FLAGS ${PRIMER_HOPPER_FLAG} GPU_ONLY "it uses Hopper's wgmma and TMA"
                 MAY_SKIP "needs a Hopper GPU" SANITIZE_ARGS ${awkward} SANITIZE_TOOLS memcheck)
endforeach()

# test_shapes(PROGRAM MxNxK ...): those shapes, and the ones that every program must manage.
function(test_shapes program)
  # One chunk, ragged edges, and a k that fills four stages and begins a fifth.
  set(runs 1x8x8 131x264x72 5x8x264 ${ARGN})
  if(PRIMER_USES STREQUAL "gpu")
    # Several tiles for each persistent block, a short last band, many rows, and a long sum.
    list(APPEND runs 4361x4104x328 8400001x8x8 5x8x100000)
  endif()
  list(TRANSFORM runs REPLACE "(.+)x(.+)x(.+)" "--m \\1 --n \\2 --k \\3")
  primer_runs(${program} shapes EACH ${runs} ARGS --repeat 1)
endfunction()

test_shapes(matmul_wmma 1x1x1 67x3x33 3x5x4099)
test_shapes(matmul_mma)
foreach(program matmul_wmma matmul_mma)
  primer_test(${program} beyond_memory ONLY emulator ARGS --m 2^21 --n 2^21 --k 8 EXIT 2
              MATCH "memory")
endforeach()
primer_test(matmul_mma ragged_k ARGS --k 37 EXIT 2 MATCH "--k must be a multiple of 8")
primer_test(matmul_mma ragged_n ARGS --n 37 EXIT 2 MATCH "--n must be a multiple of 8")
primer_test(matmul_mma swizzle ONLY emulator ARGS --m 1 --n 8 --k 64
            MATCH "sync[^\n]* 7168 bank.*swizzled[^\n]* 0 bank.*pipelined[^\n]* 0 bank")

# One term of 4096 must show, and so must a result that is cut off where it should be rounded.
primer_fault(matmul_wmma last_term_lost FROM "col < k ?" TO "col + 1 < k ?"
             ARGS --m 1 --n 1 --k 4096 --repeat 1)
primer_fault(matmul_mma cut_not_rounded FROM "putSums(tile, 16 * r, s, sums[r][s])"
             TO "{ for (float &sum : sums[r][s]) sum = __bfloat162float(__float2bfloat16_rz(sum)); putSums(tile, 16 * r, s, sums[r][s]); }"
             ARGS --m 16 --n 16 --k 64 --repeat 1)

if(PRIMER_USES STREQUAL "gpu")
  test_shapes(matmul_wgmma)
  test_shapes(matmul_roles 4361x4104x520) # Results leave during the next tile, and not after it.
  primer_huge_test(matmul_roles SOURCE huge/products.cu SMALL --m 264 --n 520 ARGS --m 2^29+8 --n 8)
  primer_fault(matmul_wgmma wrong_box FROM "at.left + row, start" TO "at.left, start" ARGS ${awkward})
  primer_fault(matmul_roles wrong_rank FROM "share.rank * ROWS" TO "0" ARGS ${awkward})
endif()
