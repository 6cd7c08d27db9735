# Builds someone's own CUDA project for the emulator, with no toolkit and no change to the project:
#
#     cmake -B build --toolchain THIS_FILE
#
# It lays out a folder that CMake takes for a toolkit, so CMake's own support for CUDA does the rest.
include_guard(GLOBAL)

function(_cuemu_find_or_build)
  set(installed "${CMAKE_CURRENT_LIST_DIR}/../../bin/cuemu")
  if(CUEMU)
    get_filename_component(cuemu "${CUEMU}" ABSOLUTE)
  elseif(EXISTS "${CMAKE_CURRENT_LIST_DIR}/libcuemu_runtime.a")
    get_filename_component(cuemu "${installed}" ABSOLUTE)
  else()
    set(folder "${CMAKE_BINARY_DIR}/cuemu/build")
    set(cuemu "${folder}/bin/cuemu")
    if(NOT EXISTS "${cuemu}")
      message(STATUS "Building the emulator (only needed once)")
    endif()
    cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
    set(run "${CMAKE_COMMAND}" -E env --unset=CMAKE_TOOLCHAIN_FILE "${CMAKE_COMMAND}")
    execute_process(COMMAND ${run} -S "${CMAKE_CURRENT_LIST_DIR}/.." -B "${folder}"
                    OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
    execute_process(COMMAND ${run} --build "${folder}" --parallel ${cores}
                    OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
  endif()
  if(NOT EXISTS "${cuemu}" OR IS_DIRECTORY "${cuemu}")
    message(FATAL_ERROR "There is no cuemu at ${cuemu}.")
  endif()
  file(REAL_PATH "${cuemu}" cuemu)
  set(cuemu "${cuemu}" PARENT_SCOPE)
endfunction()

function(_cuemu_lay_out_toolkit top)
  _cuemu_find_or_build()
  get_filename_component(headers "${cuemu}/../../lib/cuemu/include" ABSOLUTE)
  file(MAKE_DIRECTORY "${top}/bin" "${top}/nvvm/libdevice")
  file(CREATE_LINK "${cuemu}" "${top}/bin/cuemu" SYMBOLIC)
  file(CREATE_LINK "${headers}" "${top}/include" SYMBOLIC)
  configure_file("${CMAKE_CURRENT_LIST_DIR}/nvcc.in" "${top}/bin/nvcc" COPYONLY
                 FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
  # They are empty. The runtime has the libraries that the emulator has, and cuemu refuses any
  # other by name, at its #include.
  foreach(name cuda cudart cudadevrt culibos cublas cublasLt cufft curand cusolver cusparse nccl
               nvJitLink nvrtc nvToolsExt sanitizer-public)
    foreach(kind "" _static)
      file(CONFIGURE OUTPUT "${top}/lib64/lib${name}${kind}.a" CONTENT "!<arch>\n")
    endforeach()
  endforeach()
  message(STATUS "CUDA code will run on the CPU, through ${cuemu}")
endfunction()

# CMake's small trial projects read this file too, and are handed the folder.
if(NOT CUEMU_TOOLKIT)
  set(CUEMU_TOOLKIT "${CMAKE_BINARY_DIR}/cuemu/toolkit")
  _cuemu_lay_out_toolkit("${CUEMU_TOOLKIT}")
endif()
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES CUEMU_TOOLKIT)

set(CMAKE_CUDA_COMPILER "${CUEMU_TOOLKIT}/bin/nvcc")
set(CMAKE_CUDA_COMPILER "${CUEMU_TOOLKIT}/bin/nvcc" CACHE FILEPATH "cuemu, as nvcc" FORCE)
set(CUDAToolkit_ROOT "${CUEMU_TOOLKIT}")
set(CUDA_TOOLKIT_ROOT_DIR "${CUEMU_TOOLKIT}" CACHE PATH "For the old find_package(CUDA)")
set(CMAKE_CUDA_FLAGS_DEBUG_INIT -G)

# The emulator watches the host's accesses too, and every program needs its runtime.
set(_cuemu_host "\"${CUEMU_TOOLKIT}/bin/cuemu\" --host")
set(_cuemu_link "<LINK_FLAGS> <OBJECTS> -o <TARGET> <LINK_LIBRARIES>")
foreach(_cuemu_language C CXX)
  set(_cuemu_compiler "${_cuemu_host} <CMAKE_${_cuemu_language}_COMPILER>")
  set(CMAKE_${_cuemu_language}_COMPILE_OBJECT
      "${_cuemu_compiler} <DEFINES> <INCLUDES> <FLAGS> -o <OBJECT> -c <SOURCE>")
  set(CMAKE_${_cuemu_language}_LINK_EXECUTABLE "${_cuemu_compiler} <FLAGS> ${_cuemu_link}")
endforeach()
set(CMAKE_CUDA_LINK_EXECUTABLE "${_cuemu_host} <CMAKE_CUDA_HOST_LINK_LAUNCHER> ${_cuemu_link}")

# The runtime has to be in the program itself, so a shared library is built as a static one.
function(add_library name)
  set(words ${ARGN})
  set(kinds "STATIC|OBJECT|INTERFACE|MODULE|IMPORTED|ALIAS")
  if(NOT ";${words};" MATCHES ";(${kinds});")
    list(REMOVE_ITEM words SHARED)
    list(PREPEND words STATIC)
  endif()
  _add_library(${name} ${words})
endfunction()
