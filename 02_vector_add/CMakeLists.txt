primer_program(first_add)
primer_fault(first_add a_plus_a FROM "c[i] = a[i] + b[i]" TO "c[i] = a[i] + a[i]"
             MATCH "1000 of 1000 sums are wrong")

primer_program(vector_add)
primer_vector_tests(vector_add)
primer_test(vector_add block_1 ARGS --n 33 --block 1 MATCH "33 blocks of 1 threads, 0 of")
primer_test(vector_add block_1024 ARGS --n 1025 --block 1024 MATCH "2 blocks .* 1023 of them")
primer_huge_test(vector_add SOURCE huge/vector_add.cu SMALL --n 10007 ARGS --n 4294967311)

set(sum "c[i] = a[i] + b[i]")
primer_fault(vector_add wrong_operator FROM "${sum}" TO "c[i] = a[i] * b[i]" ARGS --n 1000)
primer_fault(vector_add a_plus_a FROM "${sum}" TO "c[i] = a[i] + a[i]" ARGS --n 1000)
primer_fault(vector_add last_skipped FROM "if (i < n)" TO "if (i < n - 1)" ARGS --n 1000
             MATCH "element 999 was never written")
primer_fault(vector_add nothing_written FROM "${sum}" TO "(void)c" ARGS --n 1000
             MATCH "0..999 were never written")
primer_fault(vector_add nan FROM "${sum}" TO "c[i] = i == 500 ? NAN : a[i] + b[i]" ARGS --n 1000
             MATCH "element 500 is NaN")
