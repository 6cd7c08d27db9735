# The hooks that -fsanitize=thread calls are a private interface of gcc and clang. Rather than trust
# a version number, compile a probe with the real flags and look for each call in the result.
# Nothing is run, so this also works when cross-compiling.

# The strings of one macro in runtime/compiler_flags.h, as a list.
function(cuemu_read_flags macro result)
  file(READ "${CMAKE_CURRENT_SOURCE_DIR}/runtime/compiler_flags.h" header)
  string(REPLACE "\\\n" " " header "${header}")
  string(REGEX MATCH "#define ${macro} [^\n]*" definition "${header}")
  string(REGEX MATCHALL "\"[^\"]*\"" flags "${definition}")
  string(REPLACE "\"" "" flags "${flags}")
  set(${result} ${flags} PARENT_SCOPE)
endfunction()

function(cuemu_prove_hooks)
  cuemu_read_flags(CUEMU_COMPILE_FLAGS common)
  cuemu_read_flags(CUEMU_HOOK_FLAGS hooks)
  if(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
    cuemu_read_flags(CUEMU_CLANG_HOOK_FLAGS specific)
  else()
    cuemu_read_flags(CUEMU_GCC_HOOK_FLAGS specific)
  endif()
  execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -std=c++17 ${common} ${hooks} ${specific} -S -o -
                          "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/hook_probe.cpp"
                  RESULT_VARIABLE failed OUTPUT_VARIABLE assembly ERROR_VARIABLE errors)
  set(advice "cuemu needs g++ 11 or later, or clang++ 12 or later, on 64-bit Linux. Name one with "
             "-DCMAKE_CXX_COMPILER=... in a fresh build folder.")
  if(failed)
    message(FATAL_ERROR "${CMAKE_CXX_COMPILER} rejects cuemu's flags:\n${errors}" ${advice})
  endif()
  foreach(hook __tsan_read4 __tsan_write4 __tsan_read8 __tsan_volatile_read2
               "__tsan_write_range|memcpy" __ubsan_handle_out_of_bounds
               __ubsan_handle_type_mismatch_v1)
    if(NOT assembly MATCHES "${hook}")
      message(FATAL_ERROR "${CMAKE_CXX_COMPILER} does not call ${hook}, so cuemu would miss "
                          "mistakes. " ${advice})
    endif()
  endforeach()
endfunction()

cuemu_prove_hooks()
