primer_program(timing SANITIZE_ARGS --n 10007 --repeat 1)
primer_vector_tests(timing ARGS --repeat 1)
primer_test(timing missing_wait_is_named ARGS --n 33 ONLY emulator
            MATCH "timing.cu:[0-9]+: warning: the clock was read" NOT_MATCH " ms|GB/s")
primer_fault(timing last_skipped FROM "if (i < n)" TO "if (i < n - 1)" ARGS --n 1000
             MATCH "element 999 was never written")

primer_program(add_tuned SANITIZE_ARGS --n 10007 --repeat 1)
# With the usual sizes: every tail, and both sides of a block's share.
primer_vector_tests(add_tuned SIZES 2 4 4095 4096 4097 4098 ARGS --repeat 1)
primer_huge_test(add_tuned SOURCE huge/adds.cu SMALL --n 10007 ARGS --n 4294967311)
primer_fault(add_tuned no_tail IN add_tuned.cuh FROM "thread < singles" TO "thread < head"
             ARGS --n 1003 MATCH "1000..1002 were never written")
primer_fault(add_tuned no_head IN add_tuned.cuh FROM "thread < singles"
             TO "thread >= head && thread < singles"
             ARGS --n 1003 MATCH "unaligned arrays.*0..2 were never written")
