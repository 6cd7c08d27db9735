set(small --nx 131 --ny 67 --repeat 1)

primer_program(matrix_add SANITIZE_ARGS ${small})
# Small blocks, because the emulator would spend seconds on the spare threads of a thin matrix.
primer_matrix_tests(matrix_add ARGS --block 4x2 --repeat 1)
primer_runs(matrix_add blocks ARGS --repeat 1 EACH "--nx 131 --ny 67 --block 32x32"
            "--nx 1 --ny 131073 --block 1x2") # taller than any grid
primer_huge_test(matrix_add SOURCE huge/layouts.cu SMALL --nx 67 --ny 35 ARGS --nx 65537 --ny 65539)
primer_fault(matrix_add wrong_row_length FROM "i = y * nx + x" TO "i = y * ny + x" ARGS ${small})
primer_fault(matrix_add rows_past_the_grid FROM "top += most" TO "top += ny"
             ARGS --nx 1 --ny 65537 --block 1 --repeat 1 MATCH "65535..65536 were never written")

primer_program(block_shapes SANITIZE_ARGS ${small})
primer_runs(block_shapes shapes ARGS --repeat 1 EACH "--nx 1 --ny 1" "--nx 1009 --ny 1"
            "--nx 1 --ny 1009" "--nx 33 --ny 257" "--nx 255 --ny 31")
primer_test(block_shapes sectors ONLY emulator
            MATCH "32x8 [^\n]* 4.0 sectors.*4x64 [^\n]* 8.0 sectors.*1x256 [^\n]* 32.0 sectors")
# Right for the first shape only, so the poison between shapes is what catches it.
primer_fault(block_shapes one_row_a_block FROM "blockDim.y + threadIdx.y"
             TO "blockDim.y" ARGS ${small} MATCH "wrong result: block 32x8")

primer_program(matrix_add_tuned SANITIZE_ARGS ${small})
primer_matrix_tests(matrix_add_tuned ARGS --repeat 1)
primer_fault(matrix_add_tuned tail_dropped FROM "d_c, nx * ny)" TO "d_c, nx * ny / 4 * 4)"
             ARGS ${small} MATCH "element 8776 was never written")
