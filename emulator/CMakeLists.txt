# Builds alone or as part of another project. Either way the build folder gets the same layout as
# an installation: bin/cuemu, and the headers and the runtime in lib/cuemu/.
cmake_minimum_required(VERSION 3.22...4.0)
project(cuemu VERSION 1.0.0 LANGUAGES C CXX)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, Debug or RelWithDebInfo" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
add_compile_options(-Wall -Wextra)
if(PRIMER_WERROR)
  add_compile_options(-Werror)
endif()

include(cmake/ProveHooks.cmake)
add_subdirectory(runtime)

set(home "${CMAKE_BINARY_DIR}/lib/cuemu")
set_target_properties(cuemu_runtime PROPERTIES ARCHIVE_OUTPUT_DIRECTORY "$<1:${home}>")

file(GLOB sources CONFIGURE_DEPENDS driver/*.c rewriter/*.c support/*.c)
add_executable(cuemu ${sources})
target_include_directories(cuemu PRIVATE .)
string(REGEX MATCH "Clang" clang "${CMAKE_CXX_COMPILER_ID}")
target_compile_definitions(cuemu PRIVATE _XOPEN_SOURCE=700 "CUEMU_VERSION=\"${PROJECT_VERSION}\""
                           "CUEMU_BUILD_CXX=\"${CMAKE_CXX_COMPILER}\""
                           "CUEMU_BUILD_CXX_IS_CLANG=$<BOOL:${clang}>")
# The host compiler takes nearly all of cuemu's time, so a quick build is worth more than -O3.
target_compile_options(cuemu PRIVATE $<$<CONFIG:Release>:-O1>)
set_target_properties(cuemu PROPERTIES RUNTIME_OUTPUT_DIRECTORY "$<1:${CMAKE_BINARY_DIR}/bin>")
if(NOT CMAKE_EXPORT_COMPILE_COMMANDS) # Tools that read those need a command for each file.
  set_target_properties(cuemu PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endif()

file(GLOB_RECURSE headers RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS include/*)
set(stamp "${CMAKE_CURRENT_BINARY_DIR}/headers.stamp")
add_custom_command(OUTPUT "${stamp}" DEPENDS ${headers} COMMENT "Copying cuemu's headers"
  COMMAND "${CMAKE_COMMAND}" -E rm -rf "${home}/include"
  COMMAND "${CMAKE_COMMAND}" -E copy_directory "${CMAKE_CURRENT_SOURCE_DIR}/include" "${home}/include"
  COMMAND "${CMAKE_COMMAND}" -E touch "${stamp}" VERBATIM)
target_sources(cuemu PRIVATE "${stamp}")

# Relinking when either changes makes everything that depends on cuemu rebuild too.
add_dependencies(cuemu cuemu_runtime)
set_property(TARGET cuemu PROPERTY LINK_DEPENDS "${stamp}" "${home}/libcuemu_runtime.a")

# See driver/precompiled.c. What this stores names the build folder, so it is not installed.
if(NOT clang AND NOT CMAKE_CROSSCOMPILING)
  set(empty "${CMAKE_CURRENT_BINARY_DIR}/empty.cu")
  file(CONFIGURE OUTPUT "${empty}" CONTENT "\n")
  add_custom_command(TARGET cuemu POST_BUILD VERBATIM
    COMMAND "${CMAKE_COMMAND}" -E rm -rf "${home}/precompiled"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${home}/precompiled"
    COMMAND cuemu --precompile "${empty}")
endif()

# The headers stay out of PREFIX/include, where they could hide a real toolkit's.
install(TARGETS cuemu RUNTIME DESTINATION bin COMPONENT cuemu)
install(TARGETS cuemu_runtime ARCHIVE DESTINATION lib/cuemu COMPONENT cuemu)
install(FILES cmake/toolchain.cmake cmake/nvcc.in DESTINATION lib/cuemu COMPONENT cuemu)
install(DIRECTORY include DESTINATION lib/cuemu COMPONENT cuemu)
