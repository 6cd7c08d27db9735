# The emulated device has clusters if the program is built for them, and so must never skip.
if(PRIMER_USES STREQUAL "emulator")
  set(clusters FLAGS -arch=sm_90)
else()
  set(clusters MAY_SKIP "needs compute capability 9.0|this device lacks|built for compute_")
endif()

# cluster_ring has two launches refused on purpose, which memcheck would count as errors.
primer_program(cluster_ring ${clusters} SANITIZE_TOOLS racecheck initcheck synccheck)
primer_sanitizer_test(cluster_ring memcheck TOOL_FLAGS --report-api-errors no)
primer_fault(cluster_ring own_block FROM "(&mine, next)" TO "(&mine, cluster.block_rank())"
             MATCH "wrong result: clusters of 2")

# On a GPU these two mistakes show only some of the time.
if(PRIMER_USES STREQUAL "emulator")
  primer_fault(cluster_ring block_barrier FROM "cluster.sync(); // Every" TO "__syncthreads(); //"
               MATCH "cluster_ring.cu:25: error: read of .* a block that may not have started")
  primer_fault(cluster_ring leaves_early FROM "cluster.sync(); // Shared" TO "//"
               MATCH "cluster_ring.cu:25: error: read of .* a block that may have ended")
endif()

primer_program(cluster_normalize ${clusters} SANITIZE_ARGS --nx 1009 --ny 3 --repeat 1)
primer_fault(cluster_normalize last_slice_left_out FROM "rank < cluster.num_blocks() ?"
             TO "rank + 1 < cluster.num_blocks() ?" ARGS --nx 1009 --ny 3 --repeat 1
             MATCH "wrong result: a cluster per row")

# 150001 columns make a slice above 48 KiB. Every row takes 2048 threads, so the emulator gets few.
if(PRIMER_USES STREQUAL "gpu")
  primer_matrix_tests(cluster_normalize SIZES 150001x5 ARGS --repeat 1)
else()
  primer_runs(cluster_normalize shapes EACH "--nx 1 --ny 1" "--nx 31 --ny 33" "--nx 255 --ny 3"
              "--nx 1009 --ny 1" "--nx 150001 --ny 2")
endif()
primer_test(cluster_normalize row_too_long ARGS --nx 4M --ny 1 EXIT 2 MATCH "a cluster holds")
primer_huge_test(cluster_normalize SOURCE huge/cluster_normalize.cu SMALL --nx 1009 --ny 3
                 ARGS --nx 65537 --ny 65537)

# Built for an older architecture, the kernel is empty. The program must say so on every GPU.
primer_executable(cluster_ring_for_75 cluster_ring.cu FAULTY) # Its parameters are unused.
if(PRIMER_USES STREQUAL "gpu")
  set_target_properties(cluster_ring_for_75 PROPERTIES CUDA_ARCHITECTURES 75-virtual)
endif()
primer_test(cluster_ring built_for_75 RUN cluster_ring_for_75 EXIT 77
            MATCH "built for compute_75|needs compute capability 9.0")
