set(why "thread block clusters need compute capability 9.0, and the emulator models 8.0")
set(no_clusters "needs compute capability 9.0|this device lacks|built for compute_")

# cluster_ring has two launches refused on purpose, which memcheck would count as errors.
primer_program(cluster_ring GPU_ONLY "${why}" MAY_SKIP "${no_clusters}"
               SANITIZE_TOOLS racecheck initcheck synccheck)
primer_sanitizer_test(cluster_ring memcheck TOOL_FLAGS --report-api-errors no)
primer_fault(cluster_ring own_block FROM "(&mine, next)" TO "(&mine, cluster.block_rank())"
             MATCH "wrong result: clusters of 2")

primer_program(cluster_normalize GPU_ONLY "${why}" MAY_SKIP "${no_clusters}"
               SANITIZE_ARGS --nx 1009 --ny 3 --repeat 1)
primer_fault(cluster_normalize last_slice_left_out FROM "rank < cluster.num_blocks() ?"
             TO "rank + 1 < cluster.num_blocks() ?" ARGS --nx 1009 --ny 3 --repeat 1
             MATCH "wrong result: a cluster per row")

if(PRIMER_USES STREQUAL "emulator")
  primer_test(cluster_ring skips EXIT 77 MATCH "compute capability 9.0")
  primer_test(cluster_normalize skips EXIT 77 MATCH "compute capability 9.0")
  return()
endif()

primer_matrix_tests(cluster_normalize SIZES 150001x5 ARGS --repeat 1) # a slice above 48 KiB
primer_test(cluster_normalize row_too_long ARGS --nx 4M --ny 1 EXIT 2 MATCH "a cluster holds")
primer_huge_test(cluster_normalize SOURCE huge/cluster_normalize.cu SMALL --nx 1009 --ny 3
                 ARGS --nx 65537 --ny 65537)

# Built for an older architecture, the kernel is empty. The program must say so on every GPU.
primer_executable(cluster_ring_for_75 cluster_ring.cu)
set_target_properties(cluster_ring_for_75 PROPERTIES CUDA_ARCHITECTURES 75-virtual)
primer_test(cluster_ring built_for_75 RUN cluster_ring_for_75 EXIT 77
            MATCH "built for compute_75|needs compute capability 9.0")
