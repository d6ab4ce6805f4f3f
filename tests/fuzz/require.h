#ifndef BLOOMLINE_TESTS_FUZZ_REQUIRE_H_
#define BLOOMLINE_TESTS_FUZZ_REQUIRE_H_

#include <cstdlib>
#include <string_view>

// Each target defines this.
void Fuzz(std::string_view input);

// libFuzzer prints the stack, and saves the input.
inline void Require(bool holds) {
  if (!holds) std::abort();
}

#endif  // BLOOMLINE_TESTS_FUZZ_REQUIRE_H_
