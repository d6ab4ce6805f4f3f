#ifndef BLOOMLINE_LIB_PRIMITIVES_TARGET_H_
#define BLOOMLINE_LIB_PRIMITIVES_TARGET_H_

// Code between BLOOMLINE_BEGIN_KERNELS and BLOOMLINE_END_KERNELS is compiled
// for the CPU features in BLOOMLINE_TARGET. The header of an instruction set
// defines that, so a source file includes that header first.
//
// Only templates over `Isa` belong between the two, and no #include. The linker
// keeps one copy of any other inline function for the whole program, and a copy
// with AVX instructions would crash an older CPU.

#define BLOOMLINE_PRAGMA(text) _Pragma(#text)
#if !defined(BLOOMLINE_TARGET)
#define BLOOMLINE_BEGIN_TARGET(features)
#define BLOOMLINE_END_KERNELS
#elif defined(__clang__)
#define BLOOMLINE_BEGIN_TARGET(features)                                   \
  BLOOMLINE_PRAGMA(clang attribute push(__attribute__((target(features))), \
                                        apply_to = function))
#define BLOOMLINE_END_KERNELS _Pragma("clang attribute pop")
#else
#define BLOOMLINE_BEGIN_TARGET(features) \
  _Pragma("GCC push_options") BLOOMLINE_PRAGMA(GCC target(features))
#define BLOOMLINE_END_KERNELS _Pragma("GCC pop_options")
#endif
#define BLOOMLINE_BEGIN_KERNELS BLOOMLINE_BEGIN_TARGET(BLOOMLINE_TARGET)

// Inlines all that a function calls, so that hashing a key and looking it up
// cost one call together.
#define BLOOMLINE_KERNEL __attribute__((flatten))

#endif  // BLOOMLINE_LIB_PRIMITIVES_TARGET_H_
