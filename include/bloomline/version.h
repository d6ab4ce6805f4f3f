#ifndef BLOOMLINE_VERSION_H_
#define BLOOMLINE_VERSION_H_

namespace bloomline {

// The newest block format that this release reads.
inline constexpr int kFormatVersion = 1;

// The release, as "major.minor.patch".
const char* Version() noexcept;

// The code path in use: "portable", "avx2", "avx512" or "neon". It is the best
// that the CPU has, unless the environment variable BLOOMLINE_ISA names another
// that the CPU can run. All paths write the same bytes.
const char* InstructionSet() noexcept;

}  // namespace bloomline

#endif  // BLOOMLINE_VERSION_H_
