#include "primitives/isa.h"

#include <cstdlib>
#include <cstring>

namespace bloomline::internal {
namespace {

IsaId ChooseIsa() {
  const char* const wanted = std::getenv("BLOOMLINE_ISA");
  IsaId fastest = IsaId::kPortable;
  for (IsaId isa : kAllIsas) {
    if (!CpuSupports(isa)) continue;
    if (wanted != nullptr && std::strcmp(NameOf(isa), wanted) == 0) return isa;
    fastest = isa;
  }
  return fastest;
}

}  // namespace

bool CpuSupports(IsaId isa) {
#if defined(__x86_64__)
  __builtin_cpu_init();  // We may run before the constructor that does this.
  const bool avx2 = __builtin_cpu_supports("avx2") &&
                    __builtin_cpu_supports("bmi") &&
                    __builtin_cpu_supports("bmi2");
  if (isa == IsaId::kAvx2) return avx2;
  if (isa == IsaId::kAvx512) {
    // Asking for BITALG also rules out the CPUs before Ice Lake, which slow the
    // whole core down to run 512-bit code.
    return avx2 && __builtin_cpu_supports("avx512f") &&
           __builtin_cpu_supports("avx512vl") &&
           __builtin_cpu_supports("avx512bw") &&
           __builtin_cpu_supports("avx512bitalg");
  }
#elif defined(__AARCH64EL__)
  if (isa == IsaId::kNeon) return true;
#endif
  return isa == IsaId::kPortable;
}

IsaId ActiveIsa() {
  static const IsaId active = ChooseIsa();
  return active;
}

}  // namespace bloomline::internal
