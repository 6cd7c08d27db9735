set(small --nx 131 --ny 67 --repeat 1)

primer_program(matrix_add SANITIZE_ARGS ${small})
# Small blocks, because the emulator would spend seconds on the spare threads of a thin matrix.
primer_matrix_tests(matrix_add ARGS --block 4x2 --repeat 1)
primer_test(matrix_add ragged_tiles ARGS ${small} --block 32x32)
primer_test(matrix_add taller_than_any_grid ARGS --nx 1 --ny 131073 --block 1x2 --repeat 1)
primer_huge_test(matrix_add ARGS --nx 65537 --ny 65539 --repeat 1)
primer_fault(matrix_add wrong_row_length IN layouts.h FROM "i = y * nx + x" TO "i = y * ny + x"
             ARGS ${small})
primer_fault(matrix_add rows_past_the_grid IN layouts.h FROM "y += gridDim.y)" TO "y += ny)"
             ARGS --nx 1 --ny 65537 --block 1 --repeat 1 MATCH "65535..65536 were never written")

primer_program(block_shapes SANITIZE_ARGS ${small})
primer_test(block_shapes one_element ARGS --nx 1 --ny 1 --repeat 1)
primer_test(block_shapes one_row ARGS --nx 1009 --ny 1 --repeat 1)
primer_test(block_shapes one_column ARGS --nx 1 --ny 1009 --repeat 1)
primer_test(block_shapes ragged ARGS --nx 33 --ny 257 --repeat 1)
primer_test(block_shapes just_short ARGS --nx 255 --ny 31 --repeat 1)
primer_huge_test(block_shapes ARGS --nx 65537 --ny 65539 --repeat 1)
primer_test(block_shapes sectors ONLY emulator
            MATCH "32x8 [^\n]* 4.0 sectors.*4x64 [^\n]* 8.0 sectors.*1x256 [^\n]* 32.0 sectors")
# Right for the first shape only, so the poison between shapes is what catches it.
primer_fault(block_shapes one_row_a_block IN layouts.h FROM "blockDim.y + threadIdx.y"
             TO "blockDim.y" ARGS ${small} MATCH "wrong result: block 32x8")

primer_program(matrix_add_tuned SANITIZE_ARGS ${small})
primer_matrix_tests(matrix_add_tuned ARGS --repeat 1)
primer_huge_test(matrix_add_tuned ARGS --nx 65537 --ny 65539 --repeat 1)
primer_fault(matrix_add_tuned tail_dropped FROM "d_c, nx * ny)" TO "d_c, nx * ny / 4 * 4)"
             ARGS ${small} MATCH "element 8776 was never written")
