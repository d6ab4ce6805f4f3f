#include <cstdlib>
#include <cstring>

#include "isa/kernels.h"

namespace bloomline::internal {
namespace {

const Kernels* ChooseKernels() {
  const auto supported = SupportedKernels();
  if (const char* wanted = std::getenv("BLOOMLINE_ISA")) {
    for (const Kernels* kernels : supported) {
      if (kernels && std::strcmp(kernels->name, wanted) == 0) return kernels;
    }
  }
  return supported.front();
}

}  // namespace

std::array<const Kernels*, 3> SupportedKernels() {
#if defined(__x86_64__)
  __builtin_cpu_init();  // We may run before the constructor that does this.
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
      __builtin_cpu_supports("bmi2")) {
    // VBMI2 is not used. It rules out the CPUs before Ice Lake, which slow the
    // whole core down to run 512-bit code.
    if (__builtin_cpu_supports("avx512f") &&
        __builtin_cpu_supports("avx512vl") &&
        __builtin_cpu_supports("avx512vbmi2")) {
      return {&kAvx512Kernels, &kAvx2Kernels, &kPortableKernels};
    }
    return {&kAvx2Kernels, &kPortableKernels};
  }
  return {&kPortableKernels};
#elif defined(__AARCH64EL__)
  return {&kNeonKernels, &kPortableKernels};
#else
  return {&kPortableKernels};
#endif
}

const Kernels& ActiveKernels() {
  static const Kernels* const active = ChooseKernels();
  return *active;
}

}  // namespace bloomline::internal
