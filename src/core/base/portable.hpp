#pragma once

// Headers that include only this one, and each other, compile for the host and the device alike.

#ifdef __CUDACC__
#define DOPPIO_PORTABLE __host__ __device__
#define DOPPIO_FORMULA __host__ __device__ __forceinline__
/// For what is long and seldom used: the kernel that calls it does not pay for its registers.
#define DOPPIO_RARE_FORMULA __host__ __device__ __noinline__
#else
#define DOPPIO_PORTABLE
#define DOPPIO_FORMULA __attribute__((always_inline)) inline
#define DOPPIO_RARE_FORMULA DOPPIO_FORMULA
#endif
