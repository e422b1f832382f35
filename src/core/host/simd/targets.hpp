#pragma once

// Chooses the instruction sets to compile for, and so comes before any header of Highway.
//
// A source file with vector code includes itself once per target, through foreach_target.h. The
// files that end in .inl are parts of such a source: they have no guard, no namespace and no
// includes, and each may use the ones that are included before it.

#define HWY_DISABLED_TARGETS ~(HWY_AVX3 | HWY_AVX2 | HWY_EMU128 | HWY_SCALAR)

/// Whether the target that is being compiled has real vectors. The others run the scalar loops.
#define DOPPIO_HAS_VECTORS (HWY_TARGET != HWY_EMU128 && HWY_TARGET != HWY_SCALAR)

/// For a lambda that handles vectors.
#define DOPPIO_INLINED HWY_ATTR __attribute__((always_inline))

/// For a short loop over an array of vectors, which stays in registers only if it is unrolled
/// early.
#define DOPPIO_UNROLLED HWY_UNROLL(16)
