set(small --n 1500 --repeat 1)

primer_program(snake SANITIZE_ARGS ${small})
primer_vector_tests(snake SIZES 1023 1024 1025 ARGS --repeat 1)
primer_test(snake model ONLY emulator MATCH "5 launches, 2816 requests.*1 launch, 512 requests")
primer_fault(snake not_squared IN snake.cuh FROM "wave * wave" TO "wave" ARGS ${small}
             MATCH "wrong result: fused")
primer_fault(snake angle_not_doubled IN snake.cuh FROM "sin(2 * alpha * x[i])" TO "sin(alpha * x[i])"
             ARGS ${small} MATCH "wrong result: the gradient")

# Two tests, so that the first can pass on a machine where the second must skip.
primer_python_test(snake.operator tests/test_operator.py ARGS Anywhere)
if(PRIMER_USES STREQUAL "gpu")
  primer_python_test(snake.operator_on_gpu tests/test_operator.py ARGS OnAGpu)
endif()
