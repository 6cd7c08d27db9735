# Registers tests. A program that exits with 77 never passes: it is skipped if its reason was
# declared, and otherwise it fails.

# primer_test(PROGRAM CASE [ARGS ...] [EXIT code] [MATCH regex] [NOT_MATCH regex] [EXPECTED file]
#             [ENV A=B ...] [LABELS ...] [ONLY gpu|emulator] [RUN other] [UNDER command ...]
#             [MAY_SKIP regex])
# The test PROGRAM.CASE runs bin/PROGRAM (or bin/other). MATCH and NOT_MATCH look at stdout and
# stderr together; the file EXPECTED must equal stdout. MAY_SKIP declares what may follow
# "skipped:", beside what the program declares. The label `managed` declares that reason, and the
# label `huge` a lack of memory.
function(primer_test program case)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "EXIT;MATCH;NOT_MATCH;EXPECTED;ONLY;RUN;MAY_SKIP"
                        "ARGS;ENV;LABELS;UNDER")
  if(arg_ONLY AND NOT arg_ONLY STREQUAL PRIMER_USES)
    return()
  endif()
  if(NOT DEFINED arg_EXIT)
    set(arg_EXIT 0)
  endif()
  if(NOT arg_RUN)
    set(arg_RUN ${program})
  endif()
  if(arg_EXPECTED)
    cmake_path(ABSOLUTE_PATH arg_EXPECTED)
  endif()
  get_target_property(managed ${program} PRIMER_MANAGED)
  if(managed)
    list(APPEND arg_LABELS managed)
  endif()
  get_property(reasons TARGET ${program} PROPERTY PRIMER_MAY_SKIP)
  list(APPEND reasons ${arg_MAY_SKIP})
  if("managed" IN_LIST arg_LABELS)
    list(APPEND reasons "managed memory")
  endif()
  list(JOIN reasons "|" reasons)
  set(huge FALSE)
  if("huge" IN_LIST arg_LABELS)
    set(huge TRUE)
  endif()
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
  set(command ${CMAKE_CROSSCOMPILING_EMULATOR} ${arg_UNDER} "${PROJECT_BINARY_DIR}/bin/${arg_RUN}"
              ${arg_ARGS})
  add_test(NAME ${program}.${case}
           COMMAND "${CMAKE_COMMAND}" "-DCOMMAND=${command}" "-DEXIT=${arg_EXIT}"
                   "-DMATCH=${arg_MATCH}" "-DNOT_MATCH=${arg_NOT_MATCH}"
                   "-DEXPECTED=${arg_EXPECTED}" "-DSKIP=${reasons}" "-DHUGE=${huge}"
                   -P "${PROJECT_SOURCE_DIR}/cmake/RunTest.cmake")
  set_tests_properties(${program}.${case} PROPERTIES LABELS "${folder};${arg_LABELS}" TIMEOUT 300
                       ENVIRONMENT "${arg_ENV}" SKIP_REGULAR_EXPRESSION "TEST SKIPPED")
endfunction()

# primer_runs(PROGRAM CASE EACH "args" "args" ... [ARGS ...] [ONLY gpu|emulator] [LABELS ...])
# One test that runs a lesson's program with each string of arguments, followed by ARGS, and expects
# every run to be verified. The runs share one process (see several_runs.c), so `main` must not
# count on the first value of a variable that it changes, __device__ ones included.
function(primer_runs program case)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "ONLY" "EACH;ARGS;LABELS")
  set(options ONLY ${arg_ONLY} LABELS ${arg_LABELS})
  list(LENGTH arg_EACH runs)
  set(together "")
  foreach(run IN LISTS arg_EACH)
    separate_arguments(words UNIX_COMMAND "${run}")
    if(PRIMER_SEVERAL_RUNS AND runs GREATER 1)
      list(APPEND together @then ${words} ${arg_ARGS})
    else()
      string(MAKE_C_IDENTIFIER "${case} ${run}" name)
      primer_test(${program} ${name} ARGS ${words} ${arg_ARGS} ${options})
    endif()
  endforeach()
  if(together)
    list(POP_FRONT together)
    primer_test(${program} ${case} ARGS ${together} MATCH "Every run has ended" ${options})
  endif()
endfunction()

# primer_vector_tests(PROGRAM [SIZES n ...] [ARGS ...])
# --n on both sides of a warp and of a block, a prime, and any further SIZES.
function(primer_vector_tests program)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SIZES;ARGS")
  set(runs 1 31 33 255 257 10007 ${arg_SIZES})
  list(TRANSFORM runs PREPEND "--n ")
  primer_runs(${program} sizes EACH ${runs} ARGS ${arg_ARGS})
  primer_test(${program} n_beyond_memory ARGS --n 2^42 EXIT 2 MATCH "memory|too large")
endfunction()

# primer_matrix_tests(PROGRAM [SIZES NXxNY ...] [ARGS ...])
# The same for --nx and --ny, with one row and one column.
function(primer_matrix_tests program)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SIZES;ARGS")
  set(runs 1x1 31x33 255x257 1x1009 1009x1 3x70001 ${arg_SIZES})
  list(TRANSFORM runs REPLACE "(.+)x(.+)" "--nx \\1 --ny \\2")
  primer_runs(${program} shapes EACH ${runs} ARGS ${arg_ARGS})
  primer_test(${program} shape_beyond_memory ARGS --nx 2^21 --ny 2^21 EXIT 2
              MATCH "memory|too large")
endfunction()

# primer_huge_test(PROGRAM [SOURCE huge/NAME.cu SMALL ...] ARGS ...)
# A run above 2^32 elements, where 32-bit indices wrap around. Only a GPU runs it, alone, and it is
# skipped where memory does not allow it. SOURCE includes the lesson's file, and fills and checks on
# the device (common/device_check.h); both back ends also run it with the arguments SMALL.
# Without SOURCE the lesson itself runs, whose host code takes minutes for an array of that size.
function(primer_huge_test program)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "SOURCE" "SMALL;ARGS")
  set(run ${program})
  get_target_property(stand_in ${program} PRIMER_STAND_IN)
  if(arg_SOURCE AND NOT stand_in)
    if(NOT arg_SMALL)
      message(FATAL_ERROR "primer_huge_test(${program}) has a SOURCE, so it needs SMALL.")
    endif()
    set(run ${program}_huge)
    get_property(build_arguments TARGET ${program} PROPERTY PRIMER_BUILD_ARGUMENTS)
    primer_executable(${run} "${arg_SOURCE}" ${build_arguments})
    primer_test(${program} checked_on_device RUN ${run} ARGS ${arg_SMALL} MATCH "Verified")
  endif()
  if(PRIMER_USES STREQUAL "gpu")
    primer_test(${program} above_2_32 RUN ${run} ARGS ${arg_ARGS} ${arg_UNPARSED_ARGUMENTS}
                LABELS huge)
    set_tests_properties(${program}.above_2_32 PROPERTIES RUN_SERIAL TRUE)
  endif()
endfunction()

# primer_sanitizer_test(PROGRAM TOOL [ARGS ...] [TOOL_FLAGS ...]); primer_program adds the usual.
function(primer_sanitizer_test program tool)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "ARGS;TOOL_FLAGS")
  if(PRIMER_SANITIZE)
    primer_test(${program} ${tool} ARGS ${arg_ARGS} LABELS sanitizer
                UNDER "${PRIMER_SANITIZER}" --tool ${tool} --error-exitcode 99 ${arg_TOOL_FLAGS})
  endif()
endfunction()

# primer_python_test(NAME FILE [ARGS ...] [ENV A=B ...] [LABELS ...])
# Runs a unittest file (ARGS may name classes or methods) with the `primer` package importable.
# The test sees PRIMER_CUEMU, PRIMER_TEST_BACKEND and PRIMER_TEST_BIN.
find_package(Python3 3.10 COMPONENTS Interpreter QUIET)
function(primer_python_test name file)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "ARGS;ENV;LABELS")
  cmake_path(ABSOLUTE_PATH file)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
  if(Python3_FOUND)
    add_test(NAME ${name} COMMAND "${Python3_EXECUTABLE}"
             "${PROJECT_SOURCE_DIR}/tests/run_unittest.py" "${file}" ${arg_ARGS})
  else()
    add_test(NAME ${name} COMMAND "${CMAKE_COMMAND}" -E echo "TEST SKIPPED: needs Python 3.10+")
    set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "TEST SKIPPED")
  endif()
  set(environment "PRIMER_CUEMU=${PRIMER_CUEMU_COMMAND}" "PRIMER_TEST_BACKEND=${PRIMER_USES}"
                  "PRIMER_TEST_BIN=${PROJECT_BINARY_DIR}/bin" ${arg_ENV})
  set_tests_properties(${name} PROPERTIES LABELS "${folder};python;${arg_LABELS}" TIMEOUT 900
                       SKIP_RETURN_CODE 77 ENVIRONMENT "${environment}"
                       COST 100) # These are the longest tests, so they start first.
endfunction()

# primer_python_tests([ENV ...] [LABELS ...]): one test for each test_*.py in this folder.
function(primer_python_tests)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
  file(GLOB files CONFIGURE_DEPENDS test_*.py)
  foreach(file IN LISTS files)
    cmake_path(GET file STEM stem)
    string(REGEX REPLACE "^test_" "" stem "${stem}")
    primer_python_test(${folder}.${stem} "${file}" ${ARGN})
  endforeach()
endfunction()
