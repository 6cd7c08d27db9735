primer_program(thrust_totals SANITIZE_ARGS --n 1000)
primer_vector_tests(thrust_totals)
primer_fault(thrust_totals not_sorted ARGS --n 90
             FROM "thrust::sort_by_key(shops.begin(), shops.end(), amounts.begin());" TO "")

set(small --nx 300 --ny 3 --repeat 1)
primer_program(cub_rows SANITIZE_ARGS ${small})
primer_runs(cub_rows shapes ARGS --repeat 1
            EACH "--nx 1 --ny 1" "--nx 31 --ny 33" "--nx 257 --ny 5" "--nx 10007 --ny 1")
primer_test(cub_rows beyond_memory ARGS --nx 2^21 --ny 2^21 EXIT 2 MATCH "memory|too large")
primer_fault(cub_rows every_thread_trusts_its_sum FROM "(float)rowSum" TO "(float)sum" ARGS ${small})

primer_program(cublas_layout LIBS cublas SANITIZE_TOOLS memcheck)
primer_runs(cublas_layout shapes EACH "--m 1 --n 1 --k 1" "--m 33 --n 1 --k 7" "--m 2 --n 67 --k 129")
primer_test(cublas_layout trap MATCH "gives .3 4. 0 0., which is B x A")
primer_fault(cublas_layout a_first FROM "d_b, n, d_a, k" TO "d_a, n, d_b, k" ARGS --m 9 --n 9 --k 9)

primer_program(curand_pi LIBS curand SANITIZE_TOOLS memcheck SANITIZE_ARGS --n 1000)
primer_vector_tests(curand_pi)
primer_fault(curand_pi one_subsequence FROM "curand_init(seed, id," TO "curand_init(seed, 0,"
             ARGS --n 16384 MATCH "wrong result: device API")

primer_program(cufft_filter LIBS cufft SANITIZE_TOOLS memcheck SANITIZE_ARGS --n 1000)
primer_vector_tests(cufft_filter SIZES 2 1000)
primer_fault(cufft_filter not_scaled FROM "1.0f / (float)n" TO "1.0f" ARGS --n 100)

primer_program(cudnn_convolution LIBS cudnn GPU_ONLY "it calls cuDNN" SANITIZE_TOOLS)
if(PRIMER_USES STREQUAL "gpu")
  primer_runs(cudnn_convolution shapes ARGS --repeat 1
              EACH "--nx 1 --ny 1" "--nx 67 --ny 2 --radius 1" "--nx 132 --ny 25 --radius 4")
endif()
primer_fault(cudnn_convolution mirrored FROM CUDNN_CROSS_CORRELATION TO CUDNN_CONVOLUTION
             ARGS ${small} MATCH "wrong result: cuDNN")
