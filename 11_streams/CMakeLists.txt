primer_program(pinned_memory SANITIZE_ARGS --n 10007 --repeat 1)
primer_vector_tests(pinned_memory ARGS --repeat 1)
primer_fault(pinned_memory short_copy FROM "cudaMemcpyAsync(h_out, d_data, bytes,"
             TO "cudaMemcpyAsync(h_out, d_data, bytes / 2," ARGS --n 1000 --repeat 1)

primer_program(mapped_memory MAY_SKIP "mapped host memory" SANITIZE_ARGS --n 10007 --repeat 1)
primer_vector_tests(mapped_memory ARGS --repeat 1)
primer_test(mapped_memory odd_block ARGS --n 1000 --block 33 --repeat 1)
primer_fault(mapped_memory same_buffer FROM "(&mappedOut, h_out, 0)" TO "(&mappedOut, h_in, 0)"
             ARGS --n 1000 --repeat 1 MATCH "mapped, 1 x kernel.*never written")

primer_program(overlap SANITIZE_ARGS --n 10007 --repeat 1)
primer_vector_tests(overlap SIZES 4096 4097 ARGS --repeat 1) # whole chunks, and one element over
primer_huge_test(overlap SOURCE huge/overlap.cu SMALL --n 10007 ARGS --n 2^32+5)
primer_fault(overlap no_offset FROM "h.b + first" TO "h.b" ARGS --n 1000 --repeat 1
             MATCH "wrong result: 4 equal chunks")
primer_fault(overlap mapped_a_plus_a FROM "(h.a, h.b, h.c, n)" TO "(h.a, h.a, h.c, n)"
             ARGS --n 1000 --repeat 1 MATCH "wrong result: mapped")

primer_program(concurrent_kernels SANITIZE_ARGS --n 3 --repeat 1)
primer_test(concurrent_kernels one_step ARGS --n 1 --repeat 1)
primer_test(concurrent_kernels endless ARGS --n 2^40 EXIT 2 MATCH "too large")
primer_fault(concurrent_kernels same_input FROM "d_in + k * each" TO "d_in" ARGS --n 1 --repeat 1)

primer_program(stream_events SANITIZE_ARGS --n 10007)
primer_vector_tests(stream_events)
if(PRIMER_USES STREQUAL "emulator") # On a GPU this race is often won by luck.
  primer_fault(stream_events no_wait FROM "CHECK(cudaStreamWaitEvent(left, bSquared))" TO ""
               ARGS --n 1000)
else()
  primer_fault(stream_events wrong_input FROM "(d_b, h_b," TO "(d_b, h_a," ARGS --n 1000)
endif()

primer_program(graph_launch SANITIZE_ARGS --n 257 --repeat 1)
primer_runs(graph_launch sizes EACH "--n 1" "--n 33" "--n 257" ARGS --repeat 1)
primer_test(graph_launch n_beyond_memory ARGS --n 2^42 EXIT 2 MATCH "memory|too large")
primer_fault(graph_launch never_launched FROM "cudaGraphLaunch(replay, stream)"
             TO "cudaGraphUpload(replay, stream)" ARGS --n 33 --repeat 1
             MATCH "one graph launch.*never written")
