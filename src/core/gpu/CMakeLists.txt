target_sources(doppio_core PRIVATE cache_directory.cpp census.cpp context.cpp device.cpp jit.cpp
                                   library.cpp)
target_link_libraries(doppio_core PRIVATE ${CMAKE_DL_LIBS})
set_property(SOURCE library.cpp TARGET_DIRECTORY doppio_core
             PROPERTY COMPILE_DEFINITIONS DOPPIO_TOOLKIT_LIBRARIES="${CUDAToolkit_LIBRARY_DIR}")
if(NOT with_cuda)
  target_sources(doppio_core PRIVATE without_cuda.cpp)
  return()
endif()

# Not linked. It is here so that every build compiles the stand-ins, and the linter knows how.
add_library(doppio_without_cuda OBJECT without_cuda.cpp)
target_include_directories(doppio_without_cuda PRIVATE ..)
target_link_libraries(doppio_without_cuda PRIVATE doppio_options)

target_sources(doppio_core PRIVATE architecture.cu buffer.cpp handover.cpp library_table.cpp
                                   nvrtc.cpp runtime.cpp status.cpp stream.cpp)
target_compile_definitions(doppio_core PRIVATE DOPPIO_WITH_CUDA)
list(JOIN CMAKE_CUDA_ARCHITECTURES "," architectures)
set_property(SOURCE runtime.cpp TARGET_DIRECTORY doppio_core
             PROPERTY COMPILE_DEFINITIONS DOPPIO_CUDA_ARCHITECTURES="${architectures}")

# The static runtime opens the driver at the first call, so the library loads on any machine.
target_link_libraries(doppio_core PRIVATE CUDA::cudart_static)

set(nvcc_options --prec-div=false --prec-sqrt=false
                 -Xcompiler=-Wall,-Wextra,-Wno-missing-field-initializers
                 $<$<BOOL:${DOPPIO_WERROR}>:--Werror=all-warnings>)
target_compile_options(doppio_core PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:${nvcc_options}>")
