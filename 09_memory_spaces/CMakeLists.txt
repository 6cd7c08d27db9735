set(small_vector --n 1000 --repeat 1)
set(small_matrix --nx 131 --ny 67 --repeat 1)

primer_program(memory_spaces SANITIZE_ARGS ${small_vector})
primer_vector_tests(memory_spaces ARGS --repeat 1)
primer_fault(memory_spaces wrong_thread FROM "threadIdx.x == 0" TO "threadIdx.x == 1"
             ARGS ${small_vector})

primer_program(latency GPU_ONLY "it times the GPU's caches")
primer_program(cache_split GPU_ONLY "it times the GPU's caches" MAY_SKIP "an adjustable split")
foreach(program latency cache_split)
  primer_fault(${program} short_walk IN pointer_chase.h FROM "follow(next, at, timed)"
               TO "follow(next, at, timed - 1)")
endforeach()

primer_program(coalescing SANITIZE_ARGS ${small_vector})
primer_vector_tests(coalescing ARGS --repeat 1)
primer_test(coalescing model ONLY emulator ARGS --n 1024 MATCH
            " 4.0 sectors.* 4.0 sectors.* 5.0 sectors.* 8.0 sectors.* 16.0 sectors.* 32.0 sectors")
primer_fault(coalescing no_offset FROM "i * stride + offset]" TO "i * stride]" ARGS ${small_vector})

primer_program(stencil SANITIZE_ARGS ${small_vector})
primer_vector_tests(stencil ARGS --repeat 1)
primer_fault(stencil mirrored FROM "globalWeights[tap]" TO "globalWeights[TAPS - 1 - tap]"
             ARGS ${small_vector})

primer_program(transpose SANITIZE_ARGS ${small_matrix})
primer_matrix_tests(transpose ARGS --repeat 1)
primer_test(transpose model ONLY emulator ARGS --nx 32 --ny 32 MATCH
            "naive[^\n]* 18.0 sectors.* 4.0 sectors, 992 bank.* 4.0 sectors, 0 bank")
primer_test(transpose above_65535_tiles_down ONLY gpu ARGS --nx 3 --ny 2097153 --repeat 1)
primer_fault(transpose tile_not_turned FROM "tile[lane * pitch + column]"
             TO "tile[column * pitch + lane]" ARGS --nx 64 --ny 32)

primer_program(transpose_tuned SANITIZE_ARGS ${small_matrix})
# From 58 rows on, a shifted run reaches into a second tile. The last three move float4.
primer_matrix_tests(transpose_tuned SIZES 9x57 9x58 9x63 65x64 63x65 9x124 4x8 60x56 68x72
                    ARGS --repeat 1)
primer_test(transpose_tuned shifted_model ONLY emulator ARGS --nx 64 --ny 1017
            MATCH " 4.0 sectors, 0 bank")
primer_test(transpose_tuned model ONLY emulator MATCH " 16.0 sectors, 0 bank")
primer_test(transpose_tuned above_65535_tiles_across ONLY gpu ARGS --nx 4194305 --ny 3 --repeat 1)
primer_huge_test(transpose_tuned SOURCE huge/transpose_tuned.cu SMALL --nx 68 --ny 65
                 ARGS --nx 65540 --ny 65601)
primer_fault(transpose_tuned shift_forgotten FROM "tile[SECTOR + threadIdx.x - early]"
             TO "tile[SECTOR + threadIdx.x]" ARGS ${small_matrix})
primer_fault(transpose_tuned float_repeated FROM "to[3] = quads[k].w" TO "to[3] = quads[k].z"
             ARGS --nx 68 --ny 72 --repeat 1)
