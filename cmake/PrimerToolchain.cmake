# Sets up the compilers for the chosen back end. Afterwards:
#   PRIMER_USES           gpu or emulator
#   PRIMER_CUEMU_COMMAND  the path of cuemu, on either back end (empty on Windows and macOS)
#   PRIMER_CUEMU_DEPENDS  what a command that runs cuemu must depend on
include(PrimerBackend)
primer_choose_backend("${PROJECT_BINARY_DIR}/probe")
message(STATUS "Back end: ${PRIMER_USES} (${PRIMER_WHY})")

if(CMAKE_GENERATOR STREQUAL "Unix Makefiles") # Ninja keeps its own log of the steps that finished.
  foreach(rule RULE_LAUNCH_COMPILE RULE_LAUNCH_LINK)
    set_property(GLOBAL PROPERTY ${rule} "sh \"${CMAKE_CURRENT_LIST_DIR}/whole_output.sh\"")
  endforeach()
endif()

if(PRIMER_USES STREQUAL "gpu")
  if(NOT PRIMER_NVCC)
    message(FATAL_ERROR "The gpu back end needs nvcc. Install the CUDA toolkit and put its bin "
                        "folder on PATH, or configure with -DPRIMER_BACKEND=emulator.")
  endif()
  set(CMAKE_CUDA_COMPILER "${PRIMER_NVCC}" CACHE FILEPATH "nvcc")
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND "$ENV{CUDAARCHS}" STREQUAL "")
    # Not cached, so a build folder that moves to another GPU follows it.
    set(CMAKE_CUDA_ARCHITECTURES "${PRIMER_ARCHITECTURES}")
  endif()
  set(CMAKE_CUDA_STANDARD 17)
  set(CMAKE_CUDA_FLAGS_RELEASE "-O3" CACHE STRING "Without NDEBUG, so that assert works")
  enable_language(CXX CUDA)
  find_package(CUDAToolkit REQUIRED)
  message(STATUS "GPU architectures: ${CMAKE_CUDA_ARCHITECTURES}")
  if(PRIMER_SANITIZE)
    find_program(PRIMER_SANITIZER compute-sanitizer HINTS "${CUDAToolkit_BIN_DIR}" REQUIRED)
  endif()
elseif(PRIMER_SANITIZE)
  message(FATAL_ERROR "PRIMER_SANITIZE runs compute-sanitizer, which needs -DPRIMER_BACKEND=gpu.")
endif()

# Exercises are judged by the emulator on both back ends, so both build it.
if(PRIMER_CUEMU)
  set(PRIMER_CUEMU_COMMAND "${PRIMER_CUEMU}")
  set(PRIMER_CUEMU_DEPENDS "${PRIMER_CUEMU}")
elseif(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  enable_language(C CXX)
  add_subdirectory(emulator)
  set(PRIMER_CUEMU_COMMAND "${PROJECT_BINARY_DIR}/bin/cuemu")
  set(PRIMER_CUEMU_DEPENDS cuemu)
elseif(PRIMER_USES STREQUAL "emulator")
  message(FATAL_ERROR "The emulator needs Linux. On Windows use WSL2, and on macOS the dev "
                      "container: see docs/platforms.md.")
endif()
