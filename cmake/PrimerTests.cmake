# Registers tests. A program that exits with 77 is reported as skipped, never as passed.

# primer_test(PROGRAM CASE [ARGS ...] [EXIT code] [MATCH regex] [NOT_MATCH regex] [EXPECTED file]
#             [ENV A=B ...] [LABELS ...] [ONLY gpu|emulator] [RUN other] [UNDER command ...])
# The test PROGRAM.CASE runs bin/PROGRAM (or bin/other). MATCH and NOT_MATCH look at stdout and
# stderr together; the file EXPECTED must equal stdout.
function(primer_test program case)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "EXIT;MATCH;NOT_MATCH;EXPECTED;ONLY;RUN"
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
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
  set(command ${CMAKE_CROSSCOMPILING_EMULATOR} ${arg_UNDER} "${PROJECT_BINARY_DIR}/bin/${arg_RUN}"
              ${arg_ARGS})
  add_test(NAME ${program}.${case}
           COMMAND "${CMAKE_COMMAND}" "-DCOMMAND=${command}" "-DEXIT=${arg_EXIT}"
                   "-DMATCH=${arg_MATCH}" "-DNOT_MATCH=${arg_NOT_MATCH}"
                   "-DEXPECTED=${arg_EXPECTED}" -P "${PROJECT_SOURCE_DIR}/cmake/RunTest.cmake")
  set_tests_properties(${program}.${case} PROPERTIES LABELS "${folder};${arg_LABELS}" TIMEOUT 300
                       ENVIRONMENT "${arg_ENV}" SKIP_REGULAR_EXPRESSION "TEST SKIPPED")
endfunction()

# primer_vector_tests(PROGRAM [ARGS ...]): --n on both sides of a warp and of a block, and a prime.
function(primer_vector_tests program)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "ARGS")
  foreach(n 1 31 33 255 257 10007)
    primer_test(${program} n_${n} ARGS --n ${n} ${arg_ARGS})
  endforeach()
  primer_test(${program} n_zero ARGS --n 0 EXIT 2 MATCH "at least 1")
  primer_test(${program} n_beyond_memory ARGS --n 2^42 EXIT 2 MATCH "memory|too large")
endfunction()

# primer_matrix_tests(PROGRAM [ARGS ...]): the same for --nx and --ny, with one row and one column.
function(primer_matrix_tests program)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "ARGS")
  foreach(shape "1;1" "31;33" "255;257" "1;1009" "1009;1" "3;70001")
    list(GET shape 0 nx)
    list(GET shape 1 ny)
    primer_test(${program} shape_${nx}x${ny} ARGS --nx ${nx} --ny ${ny} ${arg_ARGS})
  endforeach()
  primer_test(${program} shape_beyond_memory ARGS --nx 2^21 --ny 2^21 EXIT 2
              MATCH "memory|too large")
endfunction()

# primer_huge_test(PROGRAM ARGS ...): a run above 2^32 elements, where 32-bit indices wrap around.
# Only a GPU runs it, alone, and it is skipped where memory does not allow it.
function(primer_huge_test program)
  if(PRIMER_USES STREQUAL "gpu")
    # Page faults would take most of its time, so glibc's malloc is asked for large pages.
    primer_test(${program} above_2_32 ${ARGN} LABELS huge ENV GLIBC_TUNABLES=glibc.malloc.hugetlb=1)
    set_tests_properties(${program}.above_2_32 PROPERTIES RUN_SERIAL TRUE TIMEOUT 1200
                         SKIP_REGULAR_EXPRESSION "TEST SKIPPED;not enough (host|device) memory")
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
                       SKIP_RETURN_CODE 77 ENVIRONMENT "${environment}")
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
