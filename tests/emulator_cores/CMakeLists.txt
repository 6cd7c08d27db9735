# What speed must not cost: the same verdicts on any number of cores and on another processor,
# finite work that finishes, and the runtime's layers.
if(NOT PRIMER_CUEMU_COMMAND OR CMAKE_CROSSCOMPILING)
  return()
endif()
primer_python_tests()
