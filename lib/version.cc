#include "bloomline/version.h"

#include "primitives/isa.h"

namespace bloomline {

const char* Version() noexcept { return BLOOMLINE_VERSION; }

const char* InstructionSet() noexcept {
  return internal::NameOf(internal::ActiveIsa());
}

}  // namespace bloomline
