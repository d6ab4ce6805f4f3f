#ifndef BLOOMLINE_LIB_PRIMITIVES_ISA_H_
#define BLOOMLINE_LIB_PRIMITIVES_ISA_H_

#include <array>
#include <cstddef>
#include <cstdint>

// The instruction sets, and the choice among them at run time.
//
// Each has a header here with a struct of vector operations; portable.h says
// what they do. A kernel is written once, as a template over such a struct,
// which it calls `Isa`. One source file for each instruction set instantiates
// the kernels and puts them in a table.
namespace bloomline::internal {

enum class IsaId : uint8_t { kPortable, kNeon, kAvx2, kAvx512 };

// Slower ones come first.
inline constexpr std::array<IsaId, 4> kAllIsas = {
    IsaId::kPortable, IsaId::kNeon, IsaId::kAvx2, IsaId::kAvx512};

// As BLOOMLINE_ISA spells it.
constexpr const char* NameOf(IsaId isa) {
  constexpr const char* kNames[] = {"portable", "neon", "avx2", "avx512"};
  return kNames[static_cast<size_t>(isa)];
}

bool CpuSupports(IsaId isa);

// The one that BLOOMLINE_ISA names if the CPU supports it, else the fastest.
// The first call decides for the whole process.
IsaId ActiveIsa();

// `Table` has a static instance of itself for each instruction set.
template <typename Table>
const Table& TableFor([[maybe_unused]] IsaId isa) {
#if defined(__x86_64__)
  if (isa == IsaId::kAvx512) return Table::kAvx512;
  if (isa == IsaId::kAvx2) return Table::kAvx2;
#elif defined(__AARCH64EL__)
  if (isa == IsaId::kNeon) return Table::kNeon;
#endif
  return Table::kPortable;
}

template <typename Table>
const Table& ActiveTable() {
  static const Table& active = TableFor<Table>(ActiveIsa());
  return active;
}

}  // namespace bloomline::internal

#endif  // BLOOMLINE_LIB_PRIMITIVES_ISA_H_
