set(why "it loads PTX and machine code through NVIDIA's driver")
set(mismatch "this driver lacks|no longer compiles for") # A driver or GPU older than the toolkit.

primer_program(versions GPU_ONLY "it reports on NVIDIA's compiler and driver")
primer_fault(versions wrong_architecture FROM "= __CUDA_ARCH__ / 10" TO "= __CUDA_ARCH__ / 100")

# These two need POSIX, for their temporary folder. Loads that are refused on purpose would count
# as errors under memcheck.
if(UNIX)
  primer_program(stages GPU_ONLY "${why}" LIBS nvrtc FLAGS "-DNVCC_PATH=\"${PRIMER_NVCC}\""
                 MAY_SKIP "${mismatch}|which was not found" SANITIZE_TOOLS)
  primer_sanitizer_test(stages memcheck
                        TOOL_FLAGS --report-api-errors no --target-processes application-only)
  primer_fault(stages other_source FROM "fputs(addSource, file)"
               TO "fputs(R\"(extern \"C\" __global__ void add(int *, int *, int *, long) {})\", file)"
               MATCH "never written")
endif()

primer_program(compatibility GPU_ONLY "${why}" LIBS nvrtc MAY_SKIP "${mismatch}" SANITIZE_TOOLS)
primer_sanitizer_test(compatibility memcheck TOOL_FLAGS --report-api-errors no)
primer_fault(compatibility wrong_rule FROM "future, REFUSED" TO "future, FITS"
             MATCH "not true that the driver does what the rule predicts")

if(UNIX)
  primer_program(jit_cache GPU_ONLY "${why}" LIBS nvrtc MAY_SKIP "${mismatch}|this needs JIT")
  primer_fault(jit_cache cache_off FROM "unsetenv(\"CUDA_CACHE_DISABLE\")"
               TO "setenv(\"CUDA_CACHE_DISABLE\", \"1\", 1)" MATCH "not true that JIT output")
endif()

primer_program(three_launches GPU_ONLY "${why}" LIBS nvrtc MAY_SKIP "${mismatch}"
               SANITIZE_ARGS --n 10007)
primer_fault(three_launches no_driver_launch FROM "launchWithDriver(function, &p)" TO ""
             ARGS --n 1000 MATCH "driver API.*never written")

if(PRIMER_USES STREQUAL "emulator")
  foreach(program versions stages compatibility jit_cache three_launches)
    primer_test(${program} skips EXIT 77 MATCH "needs a real GPU, because")
  endforeach()
  return()
endif()

primer_vector_tests(three_launches)
if(UNIX)
  primer_test(jit_cache cache_disabled_outside ENV CUDA_CACHE_DISABLE=1)
  primer_test(jit_cache no_temporary_folder ENV TMPDIR=/dev/null/none EXIT 1 MATCH "Set TMPDIR")
endif()
foreach(program versions compatibility three_launches)
  primer_test(${program} no_gpu ENV CUDA_VISIBLE_DEVICES=-1 EXIT 1 MATCH "CUDA cannot start.*hint:")
endforeach()
