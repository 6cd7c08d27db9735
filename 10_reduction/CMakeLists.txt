set(small --n 10007 --repeat 1)

# What a GPU makes of a race is not defined, so only the emulator's report is tested.
primer_executable(lost_updates faulty/lost_updates.cu FAULTY)
primer_test(lost_updates reported ONLY emulator EXIT 1 MATCH "lost_updates.cu:8: error: [^\n]*race")

primer_program(sum_ladder SANITIZE_ARGS ${small})
primer_vector_tests(sum_ladder ARGS --repeat 1)
primer_test(sum_ladder model ONLY emulator ARGS --n 16384
            MATCH " 16384 atomics.* 64 atomics.* 64 atomics.* 2 atomics")
primer_fault(sum_ladder last_round_left_out FROM "half > 0" TO "half > 1" ARGS ${small})

primer_program(sum_tuned SANITIZE_ARGS ${small})
# around a float4, and around one block's share
primer_vector_tests(sum_tuned SIZES 2 3 4 8191 8192 8193 ARGS --repeat 1)
primer_test(sum_tuned second_pass ONLY gpu ARGS --n 67117063 --repeat 1)
primer_huge_test(sum_tuned SOURCE huge/sums.cu SMALL --n 10007 ARGS --n 4294975495)
primer_fault(sum_tuned one_element_lost FROM "first < n % 4" TO "first + 1 < n % 4" ARGS ${small})
primer_fault(sum_tuned not_zeroed FROM "CHECK(cudaMemsetAsync(d_sum, 0, sizeof(float)))" TO ""
             ARGS ${small})

primer_program(sum_cub SANITIZE_ARGS ${small})
primer_vector_tests(sum_cub ARGS --repeat 1)
primer_fault(sum_cub last_element_lost FROM "d_sum, n));\n    checkExactSum"
             TO "d_sum, n - 1));\n    checkExactSum" ARGS ${small})

primer_program(float_sums SANITIZE_ARGS --n 1000)
primer_vector_tests(float_sums)
primer_fault(float_sums last_value_lost FROM "i + half < n" TO "i + half + 1 < n" ARGS --n 1000)
# Only the sum of the values that cancel is spoilt, and its worst-case bound would let 0 through.
primer_fault(float_sums answers_zero FROM "checkAndPrint(\"device, atomics\", sum,"
             TO "checkAndPrint(\"device, atomics\", fabsf(sum) < n / 4 ? 0 : sum," ARGS --n 200000
             MATCH "mostly cancel.*wrong result: device, atomics")
primer_fault(float_sums one_atomic_lost FROM "atomicAdd(sum, values[i])"
             TO "atomicAdd(sum, i == 7 ? 0 : values[i])" ARGS --n 20011)
