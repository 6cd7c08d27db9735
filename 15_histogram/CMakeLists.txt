set(small --n 10007 --repeat 1)

primer_program(histogram_ladder SANITIZE_ARGS ${small})
primer_vector_tests(histogram_ladder SIZES 15 16 17 32767 32769 ARGS --repeat 1)
primer_test(histogram_ladder model ONLY emulator ARGS --n 32768
            MATCH " 32768 atomics\n.*\\(2[0-9][0-9][0-9][0-9] global.*1024 requests.*\\(256 global.* 64 requests.*\\(256 global.*Equal")
primer_fault(histogram_ladder single_counts_lost FROM "mine[threadIdx.x] > 0"
             TO "mine[threadIdx.x] > 1" ARGS ${small})
primer_fault(histogram_ladder last_byte_lost FROM "first < n % 16" TO "first + 1 < n % 16"
             ARGS ${small})

primer_program(histogram_tuned SANITIZE_ARGS ${small})
# The last size asks for more blocks than the emulator is given.
primer_vector_tests(histogram_tuned SIZES 15 16 17 16400 32769 540689 ARGS --repeat 1)
# Just too long for streaming loads on the emulator. On a GPU, the huge test is.
primer_test(histogram_tuned ordinary_loads ONLY emulator ARGS --n 4194321)
primer_test(histogram_tuned model ONLY emulator
            MATCH " 0 bank conflicts[^\n]* have 0 conflicts.*Equal.* have 0 conflicts")
primer_fault(histogram_tuned column_left_out FROM "k < LANES; k++" TO "k < LANES - 1; k++"
             ARGS ${small})
primer_huge_test(histogram_tuned SOURCE huge/histogram.cu SMALL --n 10007 ARGS --n 2^32+12345)
