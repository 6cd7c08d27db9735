# Programs that must print the same on a GPU and on the emulator. README.md says where the files in
# expected/ come from.

# With `g++` as the default, a second build by clang++ shows that both compilers give these answers.
find_program(PRIMER_CLANGXX clang++)
set(also_with_clang FALSE)
if(PRIMER_USES STREQUAL "emulator" AND PRIMER_CLANGXX AND NOT CMAKE_CROSSCOMPILING
   AND NOT CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  set(also_with_clang TRUE)
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cu)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  set(program conformance_${name})
  set(labels "")
  if(name STREQUAL "managed")
    set(labels managed)
  endif()
  set(alarm "warning:")
  if(name STREQUAL "half") # It tries every bit pattern, and is rightly told that it makes NaN.
    set(alarm "warning: [^N]")
  endif()
  # A program that needs more than `nvcc FILE` shows the line in its opening comment.
  file(STRINGS "${source}" command REGEX "^//.* nvcc " LIMIT_COUNT 1)
  string(REGEX MATCHALL " -l[a-z]+" libraries "${command}")
  list(TRANSFORM libraries REPLACE " -l" "")
  string(REGEX MATCH "-rdc=true" flags "${command}")
  set(missing "")
  string(REGEX MATCH "-arch=sm_([0-9]+)" architecture "${command}")
  set(oldest "${CMAKE_MATCH_1}")
  if(PRIMER_USES STREQUAL "emulator")
    list(APPEND flags ${architecture})
  elseif(architecture)
    foreach(built IN LISTS CMAKE_CUDA_ARCHITECTURES)
      if(built MATCHES "^([0-9]+)" AND CMAKE_MATCH_1 LESS oldest)
        set(missing "a build for sm_${oldest} and later only")
      endif()
    endforeach()
  endif()
  primer_executable(${program} ${name}.cu LIBS ${libraries} FLAGS ${flags} MISSING "${missing}")
  primer_test(${program} output EXPECTED expected/${name}.txt NOT_MATCH "${alarm}" LABELS ${labels})
  if(also_with_clang)
    primer_executable(${program}_clang ${name}.cu LIBS ${libraries}
                      FLAGS ${flags} -ccbin "${PRIMER_CLANGXX}")
    primer_test(${program} clang RUN ${program}_clang EXPECTED expected/${name}.txt
                NOT_MATCH "${alarm}" LABELS ${labels})
  endif()
  if(NOT name STREQUAL "errors") # Some of its answers come from the checks.
    primer_test(${program} unchecked ONLY emulator ENV CUEMU_CHECKS=0 EXPECTED expected/${name}.txt
                LABELS ${labels})
  endif()
endforeach()

foreach(fault null misaligned trap assert)
  primer_test(conformance_errors ${fault} ARGS ${fault} EXPECTED expected/errors_${fault}.txt)
endforeach()
