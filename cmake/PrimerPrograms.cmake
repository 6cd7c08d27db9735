# Builds .cu files on either back end. docs/contributing.md shows a whole chapter's CMakeLists.txt.
include(PrimerLibraries)

# Lesson programs are linked with several_runs.c, where the linker has --wrap.
set(PRIMER_SEVERAL_RUNS "")
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  enable_language(C)
  add_library(primer_several_runs OBJECT "${CMAKE_CURRENT_LIST_DIR}/several_runs.c")
  set_target_properties(primer_several_runs PROPERTIES POSITION_INDEPENDENT_CODE TRUE)
  set(PRIMER_SEVERAL_RUNS "$<TARGET_OBJECTS:primer_several_runs>")
endif()

# wgmma exists only in code for sm_90a, which has to take the place of the target's code for sm_90.
set(PRIMER_HOPPER_FLAG -gencode=arch=compute_90a,code=sm_90a)
function(primer_build_for_hopper target)
  get_target_property(others ${target} CUDA_ARCHITECTURES)
  list(FILTER others EXCLUDE REGEX "^(90|native|all|[56][0-9])") # __grid_constant__ needs sm_70.
  if(NOT others)
    set(others OFF)
  endif()
  set_target_properties(${target} PROPERTIES CUDA_ARCHITECTURES "${others}")
  target_compile_options(${target} PRIVATE ${PRIMER_HOPPER_FLAG})
endfunction()

# primer_executable(NAME SOURCE [LIBS cublas ...] [NVCC_FLAGS ...] [FLAGS ...] [FAULTY] [ON_DEMAND]
#                   [SEVERAL_RUNS] [MISSING "what"])
# Builds bin/NAME and nothing more. LIBS and NVCC_FLAGS apply to the GPU only; FLAGS, which may have
# -rdc=true, to both. If one of LIBS is not installed, or MISSING is not empty, the program is a
# declared skip: "this needs <what>", where <what> should end with the line that installs it.
# FAULTY turns warnings off. ON_DEMAND leaves the program out of the default build.
# SEVERAL_RUNS lets primer_runs test it.
function(primer_executable name source)
  cmake_parse_arguments(PARSE_ARGV 2 arg "FAULTY;ON_DEMAND;SEVERAL_RUNS" "MISSING"
                        "LIBS;NVCC_FLAGS;FLAGS")
  set(missing "${arg_MISSING}")
  if(NOT missing AND PRIMER_USES STREQUAL "gpu")
    primer_find_libraries(${arg_LIBS})
  endif()
  if(missing)
    primer_stand_in(${name} "${missing}")
    return()
  endif()
  cmake_path(ABSOLUTE_PATH source)
  if(arg_FAULTY)
    set(warnings -w)
  elseif(PRIMER_WERROR)
    set(warnings -Xcompiler=-Wall,-Wextra,-Werror -Werror=all-warnings)
  else()
    set(warnings -Xcompiler=-Wall,-Wextra)
  endif()
  set(wrapper "")
  set(wrap "")
  if(arg_SEVERAL_RUNS AND PRIMER_SEVERAL_RUNS)
    set(wrapper "${PRIMER_SEVERAL_RUNS}")
    set(wrap -Xlinker --wrap=main)
  endif()

  if(PRIMER_USES STREQUAL "gpu")
    if(MSVC)
      set(warnings "")
    endif()
    add_executable(${name} "${source}" ${wrapper})
    target_link_options(${name} PRIVATE "$<HOST_LINK:${wrap}>")
    set_target_properties(${name} PROPERTIES EXCLUDE_FROM_ALL ${arg_ON_DEMAND})
    target_compile_options(${name} PRIVATE -lineinfo ${warnings} ${arg_FLAGS} ${arg_NVCC_FLAGS})
    target_link_libraries(${name} PRIVATE ${targets})
    if(PRIMER_HOPPER_FLAG IN_LIST arg_NVCC_FLAGS)
      primer_build_for_hopper(${name})
    endif()
    if("-rdc=true" IN_LIST arg_FLAGS OR "-rdc=true" IN_LIST arg_NVCC_FLAGS)
      set_target_properties(${name} PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
    endif()
    return()
  endif()

  set(program "${PROJECT_BINARY_DIR}/bin/${name}")
  set(depfile "${CMAKE_CURRENT_BINARY_DIR}/${name}.d")
  set(output "${program}")
  set(launcher "")
  set(rule "")
  set(uses_cccl "")
  if(NOT arg_FLAGS MATCHES "-arch=")
    list(APPEND arg_FLAGS -arch=native) # as on a GPU, and not nvcc's default
  endif()
  if(EXISTS "${source}")
    file(STRINGS "${source}" uses_cccl REGEX "^#include <(thrust|cuda)/")
  endif()
  if(uses_cccl)
    set(output "${CMAKE_CURRENT_BINARY_DIR}/${name}.built")
    set(rule -MT "${output}")
    set(launcher sh "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/build_with_cccl.sh" "${output}" "${program}")
  endif()
  add_custom_command(
    OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${PROJECT_BINARY_DIR}/bin"
    COMMAND ${launcher} ${CMAKE_CROSSCOMPILING_EMULATOR} "${PRIMER_CUEMU_COMMAND}" ${warnings}
            ${arg_FLAGS} -MD -MF "${depfile}" ${rule} "${source}" ${wrapper} ${wrap}
            -o "${program}"
    DEPENDS "${source}" ${wrapper} ${PRIMER_CUEMU_DEPENDS}
    DEPFILE "${depfile}"
    COMMENT "Building ${name} with cuemu"
    VERBATIM)
  if(arg_ON_DEMAND)
    add_custom_target(${name} DEPENDS "${output}")
  else()
    add_custom_target(${name} ALL DEPENDS "${output}")
  endif()
  if(uses_cccl)
    set_target_properties(${name} PROPERTIES PRIMER_MAY_SKIP "needs CCCL")
  endif()
  if(wrapper)
    add_dependencies(${name} primer_several_runs)
  endif()
endfunction()

# primer_program(NAME [MANAGED] [GPU_ONLY "why"] [MISSING "what"] [MAY_SKIP regex]
#                [SANITIZE_ARGS ...] [SANITIZE_TOOLS ...] [LIBS ...] [NVCC_FLAGS ...] [FLAGS ...])
# A lesson's program, NAME.cu: built, run by `primer run`, and tested with no arguments and (if
# PRIMER_SANITIZE) under each of SANITIZE_TOOLS. tests/common tries --help on them all.
# MANAGED labels all its tests `managed`. GPU_ONLY is for source that cuemu refuses: the emulator
# gets a program that exits with 77 and "this needs a real GPU, because <why>". Both declare
# that skip for all the program's tests; MAY_SKIP declares any other reason that it may give.
function(primer_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "MANAGED" "GPU_ONLY;MISSING;MAY_SKIP"
                        "SANITIZE_ARGS;SANITIZE_TOOLS;LIBS;NVCC_FLAGS;FLAGS")
  set(source "${CMAKE_CURRENT_SOURCE_DIR}/${name}.cu")
  set(build_arguments LIBS ${arg_LIBS} NVCC_FLAGS ${arg_NVCC_FLAGS} FLAGS ${arg_FLAGS})
  if(arg_GPU_ONLY AND PRIMER_USES STREQUAL "emulator")
    set(arg_MISSING "a real GPU, because ${arg_GPU_ONLY}.")
  endif()
  primer_executable(${name} "${source}" SEVERAL_RUNS MISSING "${arg_MISSING}" ${build_arguments})
  set_target_properties(${name} PROPERTIES PRIMER_MANAGED ${arg_MANAGED}
                        PRIMER_BUILD_ARGUMENTS "${build_arguments}")
  set_property(TARGET ${name} APPEND PROPERTY PRIMER_MAY_SKIP ${arg_MAY_SKIP})
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME chapter)
  set_property(GLOBAL APPEND PROPERTY PRIMER_PROGRAMS "${chapter} ${name}")
  if(NOT TARGET chapter_${chapter})
    add_custom_target(chapter_${chapter})
  endif()
  add_dependencies(chapter_${chapter} ${name})

  primer_test(${name} default)
  if(PRIMER_SANITIZE)
    if(NOT arg_SANITIZE_TOOLS AND NOT "SANITIZE_TOOLS" IN_LIST arg_KEYWORDS_MISSING_VALUES)
      set(arg_SANITIZE_TOOLS memcheck racecheck initcheck synccheck)
    endif()
    foreach(tool IN LISTS arg_SANITIZE_TOOLS)
      primer_sanitizer_test(${name} ${tool} ARGS ${arg_SANITIZE_ARGS})
    endforeach()
  endif()
endfunction()

# primer_fault(PROGRAM FAULT FROM "text" TO "text" [IN file] [ARGS ...] [MATCH regex])
# Proves that PROGRAM's check can fail: builds it with FROM, which must occur exactly once in its
# source (or in the header IN, beside it), replaced by TO, and expects a wrong result.
function(primer_fault program fault)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "FROM;TO;IN;MATCH" "ARGS")
  get_target_property(stand_in ${program} PRIMER_STAND_IN)
  if(stand_in)
    return()
  endif()
  if(NOT arg_IN)
    set(arg_IN "${program}.cu")
  endif()
  if(NOT arg_MATCH)
    set(arg_MATCH "wrong result")
  endif()
  set(name "${program}_fault_${fault}")
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${name}")

  file(READ "${arg_IN}" text)
  string(FIND "${text}" "${arg_FROM}" first)
  string(FIND "${text}" "${arg_FROM}" last REVERSE)
  if(first EQUAL -1 OR NOT first EQUAL last)
    # Students edit lessons. That must cost them this test, not the whole build.
    add_test(NAME ${program}.fault_${fault} COMMAND "${CMAKE_COMMAND}" -E echo
             "error: the text that this fault replaces is not in ${arg_IN} exactly once")
    set_tests_properties(${program}.fault_${fault} PROPERTIES FAIL_REGULAR_EXPRESSION "error")
    return()
  endif()
  string(REPLACE "${arg_FROM}" "${arg_TO}" text "${text}")
  file(CONFIGURE OUTPUT "${folder}/${arg_IN}" @ONLY CONTENT "@text@")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${arg_IN}")
  if(NOT arg_IN STREQUAL "${program}.cu")
    file(GLOB others RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.h) # One of these may include IN.
    list(REMOVE_ITEM others "${arg_IN}")
    foreach(file IN LISTS others ITEMS "${program}.cu")
      configure_file("${file}" "${folder}/${file}" COPYONLY)
    endforeach()
  endif()

  get_target_property(build_arguments ${program} PRIMER_BUILD_ARGUMENTS)
  primer_executable(${name} "${folder}/${program}.cu" FAULTY ${build_arguments}
                    "-I${CMAKE_CURRENT_SOURCE_DIR}")
  primer_test(${program} fault_${fault} RUN ${name} ARGS ${arg_ARGS} EXIT 1 MATCH "${arg_MATCH}"
              LABELS fault)
endfunction()

# Tells `primer run` what there is: one "<chapter> <program>" a line, in teaching order.
function(primer_write_program_list)
  get_property(programs GLOBAL PROPERTY PRIMER_PROGRAMS)
  list(JOIN programs "\n" lines)
  file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/programs.txt" @ONLY CONTENT "@lines@\n")
  add_custom_target(primer_program_list) # Building it makes CMake look for new chapters.
endfunction()
