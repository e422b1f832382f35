# Builds the Cython modules, and stages an importable package in <build>/python/doppiomd.

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module GLOBAL)

set(package "${CMAKE_CURRENT_SOURCE_DIR}/doppiomd")
set(staged "${PROJECT_BINARY_DIR}/python/doppiomd")

# The staged files are links, so that an edit to Python source needs no build.
file(GLOB_RECURSE old_links "${staged}/*.py" "${staged}/*.pyi")
file(REMOVE ${old_links} "${staged}/py.typed")
file(GLOB_RECURSE python_files CONFIGURE_DEPENDS RELATIVE "${package}"
     "${package}/*.py" "${package}/*.pyi" "${package}/py.typed")
foreach(file IN LISTS python_files)
  cmake_path(GET file PARENT_PATH folder)
  file(MAKE_DIRECTORY "${staged}/${folder}")
  file(CREATE_LINK "${package}/${file}" "${staged}/${file}" SYMBOLIC)
endforeach()

add_custom_target(doppiomd ALL)

# pip installs this component and nothing else; `cmake --install` leaves it out.
set(into_wheel DESTINATION doppiomd COMPONENT wheel EXCLUDE_FROM_ALL)

file(GLOB cython_sources CONFIGURE_DEPENDS "${package}/*.pyx")
file(GLOB cython_headers CONFIGURE_DEPENDS "${package}/*.pxd" "${package}/*.pxi")
foreach(source IN LISTS cython_sources)
  cmake_path(GET source STEM module)
  add_custom_command(
    OUTPUT ${module}.cpp
    COMMAND Python::Interpreter -m cython --cplus -3 --module-name doppiomd.${module}
            -I "${CMAKE_CURRENT_SOURCE_DIR}" --output-file ${module}.cpp "${source}"
    DEPENDS "${source}" ${cython_headers}
    COMMENT "Translating ${module}.pyx"
    VERBATIM)

  set(target doppiomd_${module})
  Python_add_library(${target} MODULE ${module}.cpp)
  target_link_libraries(${target} PRIVATE doppio)
  target_include_directories(${target} PRIVATE "${package}")
  # The stable ABI of Python 3.11 lets one wheel serve every later version.
  target_compile_definitions(${target} PRIVATE Py_LIMITED_API=0x030B0000)
  target_compile_options(${target} PRIVATE -w) # generated code
  set_target_properties(
    ${target}
    PROPERTIES OUTPUT_NAME ${module}
               SUFFIX .abi3.so
               LIBRARY_OUTPUT_DIRECTORY "${staged}"
               INSTALL_RPATH $ORIGIN)
  add_dependencies(doppiomd ${target})
  install(TARGETS ${target} LIBRARY ${into_wheel})
endforeach()

install(TARGETS doppio LIBRARY ${into_wheel} NAMELINK_SKIP)
