# `cmake --install` and `cpack`. Nothing installed names the prefix, so the tree can be moved.
# emulator/ installs bin/cuemu and lib/cuemu itself; tools/primer/paths.py relies on this layout.
include(CMakePackageConfigHelpers)

set(course share/cuda-primer)
file(GLOB chapters LIST_DIRECTORIES TRUE RELATIVE "${PROJECT_SOURCE_DIR}" [0-9][0-9]_*)
# The emulator's source goes along because `primer handout` puts it into student packs.
install(DIRECTORY ${chapters} bench cmake common docs emulator tools DESTINATION ${course}
        USE_SOURCE_PERMISSIONS PATTERN __pycache__ EXCLUDE)
install(FILES CMakeLists.txt README.md DESTINATION ${course})
install(FILES .clangd DESTINATION ${course} OPTIONAL)
install(FILES tests/run_unittest.py DESTINATION ${course}/tests)
install(PROGRAMS primer DESTINATION ${course})
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/install")
file(CREATE_LINK ../${course}/primer "${PROJECT_BINARY_DIR}/install/primer" SYMBOLIC RESULT linked)
if(linked STREQUAL "0") # Some file systems have no links, and can still build the course.
  install(FILES "${PROJECT_BINARY_DIR}/install/primer" DESTINATION bin)
endif()

install(DIRECTORY common/ DESTINATION include/cuda-primer FILES_MATCHING PATTERN *.h)
install(TARGETS primer_common EXPORT CudaPrimer INCLUDES DESTINATION include/cuda-primer)
install(EXPORT CudaPrimer NAMESPACE CudaPrimer:: FILE CudaPrimerConfig.cmake
        DESTINATION lib/cmake/CudaPrimer)
set(version_file "${PROJECT_BINARY_DIR}/install/CudaPrimerConfigVersion.cmake")
write_basic_package_version_file("${version_file}" COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(FILES "${version_file}" DESTINATION lib/cmake/CudaPrimer)

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME "cuda-primer-${PROJECT_VERSION}-${CMAKE_SYSTEM_PROCESSOR}")
include(CPack)
