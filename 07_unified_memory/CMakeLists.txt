primer_program(grid_stride SANITIZE_ARGS --n 10007 --repeat 1)
primer_vector_tests(grid_stride ARGS --repeat 1)
primer_test(grid_stride odd_block ARGS --n 20011 --block 1000 --repeat 1)
primer_test(grid_stride slow_launch_left_out ONLY gpu ARGS --n 2097153 --repeat 1
            MATCH "one thread[^\n]*left out.*2 checks passed")
primer_huge_test(grid_stride SOURCE huge/grid_stride.cu SMALL --n 20011 ARGS --n 4294967311)
# Right for one thread, so the poison between launches is what catches it.
primer_fault(grid_stride stride_too_long IN add_grid_stride.h FROM "gridDim.x * blockDim.x"
             TO "blockDim.x * blockDim.x" ARGS --n 1000 MATCH "one block.*256..999 were never")

primer_program(unified_memory MANAGED SANITIZE_ARGS --n 10007)
primer_vector_tests(unified_memory)
primer_test(unified_memory forbidden ENV PRIMER_NO_MANAGED=1 EXIT 77 MATCH "PRIMER_NO_MANAGED")
primer_fault(unified_memory last_skipped FROM "(a, b, c, n)" TO "(a, b, c, n - 1)" ARGS --n 1000
             MATCH "on demand.*element 999 was never written")

if(PRIMER_USES STREQUAL "emulator")
  # a, b and c go to the device and c comes back: 4 moves of 49 pages.
  primer_test(unified_memory pages ARGS --n 50000
              MATCH "196 pages on demand, 0 prefetched.* 0 pages on demand, 196 prefetched")
  primer_test(unified_memory over_half_the_device ENV CUEMU_MEMORY_MB=16 ARGS --n 1M EXIT 2
              MATCH "more than half the free device memory")

  # Acts as a device that cannot prefetch, by asking for an attribute that is 0 here.
  file(CONFIGURE OUTPUT no_prefetch.cu @ONLY CONTENT [[
#include "@PROJECT_SOURCE_DIR@/common/common.h"
#define cudaDevAttrConcurrentManagedAccess cudaDevAttrIntegrated
#include "@CMAKE_CURRENT_SOURCE_DIR@/unified_memory.cu"
]])
  primer_executable(unified_memory_no_prefetch "${CMAKE_CURRENT_BINARY_DIR}/no_prefetch.cu")
  primer_test(unified_memory no_prefetch RUN unified_memory_no_prefetch ARGS --n 1000
              MATCH "Prefetch is left out.*2 checks passed")
endif()
