# The library that every program built by cuemu links. README.md here is a map of it.
file(GLOB runtime_sources CONFIGURE_DEPENDS */*.c)
add_library(cuemu_runtime STATIC ${runtime_sources})
set_target_properties(cuemu_runtime PROPERTIES
    C_STANDARD 11 C_EXTENSIONS ON POSITION_INDEPENDENT_CODE OFF INTERPROCEDURAL_OPTIMIZATION OFF)
target_include_directories(cuemu_runtime PRIVATE . ../include)
target_compile_definitions(cuemu_runtime PRIVATE _GNU_SOURCE)

# Optimised in every build type, since a kernel's each load and store runs this code. Never
# sanitised, since it takes the sanitizers' place in a program.
target_compile_options(cuemu_runtime PRIVATE
    -O2 -fPIE -fno-omit-frame-pointer -fno-sanitize=all -fno-strict-aliasing -U_FORTIFY_SOURCE
    -fno-stack-protector -Wall -Wextra)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
    set_source_files_properties(hooks/inline.c PROPERTIES COMPILE_OPTIONS -mno-sse)
endif()

option(CUEMU_PORTABLE_FIBERS "Switch threads with ucontext, as on processors with no routine" OFF)
if(CUEMU_PORTABLE_FIBERS)
    target_compile_definitions(cuemu_runtime PRIVATE CUEMU_PORTABLE_FIBERS)
endif()
