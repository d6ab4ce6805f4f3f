#include "bloomline/version.h"

#include "isa/kernels.h"

namespace bloomline {

const char* Version() noexcept { return BLOOMLINE_VERSION; }

const char* InstructionSet() noexcept { return internal::ActiveKernels().name; }

}  // namespace bloomline
