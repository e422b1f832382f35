cmake_minimum_required(VERSION 3.25)

file(STRINGS pyproject.toml version REGEX "^version = ")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(doppio VERSION ${version} LANGUAGES C CXX)

set(DOPPIO_WITH_CUDA AUTO CACHE STRING "Build the GPU engine: AUTO (if nvcc is found), ON or OFF")
set_property(CACHE DOPPIO_WITH_CUDA PROPERTY STRINGS AUTO ON OFF)
option(DOPPIO_BUILD_TESTS "Build the tests" ON)
option(DOPPIO_WERROR "Treat compiler warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
  set(CMAKE_CUDA_COMPILER_LAUNCHER ${CCACHE})
endif()

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)
find_package(Boost 1.74 REQUIRED CONFIG COMPONENTS mpi serialization)
find_package(hwy 1.0.3 REQUIRED CONFIG)
find_path(RANDOM123_INCLUDE_DIR Random123/philox.h REQUIRED)

add_library(doppio_options INTERFACE)
set(host_options -Wall -Wextra -Wno-missing-field-initializers -fno-math-errno
                 -fno-semantic-interposition $<$<BOOL:${DOPPIO_WERROR}>:-Werror>)
target_compile_options(doppio_options INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:${host_options}>")

add_subdirectory(src/core)
add_subdirectory(src/script_interface)
add_library(doppio SHARED)
target_link_libraries(doppio PUBLIC doppio_core doppio_script_interface)
add_subdirectory(src/python)

if(DOPPIO_BUILD_TESTS)
  enable_testing()
  add_subdirectory(testsuite)
endif()
