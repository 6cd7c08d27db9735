# The readers are host code, and on a GPU each of the many runs would have to start CUDA.
if(PRIMER_USES STREQUAL "emulator")
  primer_python_tests()
endif()
