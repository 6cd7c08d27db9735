# Optional libraries. A program whose library is missing is replaced by a stand-in, which exits with
# 77 and gives the line that installs it.

# Sets `targets` to what the GPU back end links for these names, and `missing` to the reason why it
# cannot, if so. The emulator has its own versions, or else the program is GPU_ONLY.
function(primer_find_libraries)
  set(targets "")
  set(missing "")
  set(cuda ${CUDAToolkit_VERSION_MAJOR})
  set(install_cudnn "sudo apt install libcudnn9-dev-cuda-${cuda}")
  set(install_nccl "sudo apt install libnccl-dev")
  foreach(name IN LISTS ARGN)
    if(name STREQUAL "cudadevrt")
      continue() # The device link adds it.
    elseif(TARGET CUDA::${name})
      list(APPEND targets CUDA::${name})
      continue()
    endif()
    find_library(PRIMER_${name}_LIBRARY ${name} HINTS "${CUDAToolkit_LIBRARY_DIR}")
    find_path(PRIMER_${name}_INCLUDE ${name}.h HINTS ${CUDAToolkit_INCLUDE_DIRS})
    if(PRIMER_${name}_LIBRARY AND PRIMER_${name}_INCLUDE)
      if(NOT TARGET primer_${name})
        add_library(primer_${name} UNKNOWN IMPORTED GLOBAL)
        set_target_properties(primer_${name} PROPERTIES IMPORTED_LOCATION "${PRIMER_${name}_LIBRARY}"
                              INTERFACE_INCLUDE_DIRECTORIES "${PRIMER_${name}_INCLUDE}")
      endif()
      list(APPEND targets primer_${name})
    else()
      if(NOT install_${name})
        set(install_${name} "sudo apt install cuda-toolkit-${cuda}-${CUDAToolkit_VERSION_MINOR}")
      endif()
      set(missing "lib${name}. Install it from NVIDIA's package repository: ${install_${name}}")
    endif()
  endforeach()
  set(targets "${targets}" PARENT_SCOPE)
  set(missing "${missing}" PARENT_SCOPE)
endfunction()

# Makes bin/NAME a script that says "skipped: this needs <what>", and declares that skip.
function(primer_stand_in name what)
  file(CONFIGURE OUTPUT "${name}.stand_in/${name}" @ONLY CONTENT [[#!/bin/sh
cat >&2 <<'END'
skipped: this needs @what@
END
exit 77
]])
  file(COPY "${CMAKE_CURRENT_BINARY_DIR}/${name}.stand_in/${name}"
       DESTINATION "${PROJECT_BINARY_DIR}/bin" FILE_PERMISSIONS OWNER_READ OWNER_WRITE
       OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
  add_custom_target(${name})
  set_target_properties(${name} PROPERTIES PRIMER_STAND_IN TRUE PRIMER_MAY_SKIP "this needs ")
endfunction()
