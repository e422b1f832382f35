target_sources(doppio_core PRIVATE architecture.cu buffer.cpp device.cpp status.cpp stream.cpp)
target_compile_definitions(doppio_core PRIVATE DOPPIO_WITH_CUDA)

# The static runtime opens the driver at the first call, so the library loads on any machine.
target_link_libraries(doppio_core PRIVATE CUDA::cudart_static)

set(nvcc_options --prec-div=false --prec-sqrt=false
                 -Xcompiler=-Wall,-Wextra,-Wno-missing-field-initializers
                 $<$<BOOL:${DOPPIO_WERROR}>:--Werror=all-warnings>)
target_compile_options(doppio_core PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:${nvcc_options}>")
