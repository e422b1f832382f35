# The C interface of libdoppio, and the CMake package through which programs find it.

target_sources(
  doppio PRIVATE arguments.cpp context.cpp devices.cpp handles.cpp help.cpp modes.cpp objects.cpp
                 placement.cpp results.cpp session.cpp status.cpp)
target_sources(doppio PUBLIC FILE_SET HEADERS BASE_DIRS include FILES include/doppio.h)
target_compile_definitions(
  doppio PRIVATE DOPPIO_VERSION_MAJOR=${PROJECT_VERSION_MAJOR}
                 DOPPIO_VERSION_MINOR=${PROJECT_VERSION_MINOR}
                 DOPPIO_VERSION_PATCH=${PROJECT_VERSION_PATCH})

# The soname stands for doppio.h alone, which only ever grows. It does not follow the release.
set_target_properties(doppio PROPERTIES SOVERSION 1)
add_library(doppio::doppio ALIAS doppio)

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/doppio)
install(TARGETS doppio EXPORT doppio LIBRARY FILE_SET HEADERS
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT doppio NAMESPACE doppio:: FILE doppio-config.cmake DESTINATION ${package_folder})
write_basic_package_version_file(doppio-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/doppio-config-version.cmake DESTINATION ${package_folder})
