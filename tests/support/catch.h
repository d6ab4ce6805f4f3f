#ifndef BLOOMLINE_TESTS_SUPPORT_CATCH_H_
#define BLOOMLINE_TESTS_SUPPORT_CATCH_H_

// Hides the differences between Catch2 2.13 and 3.

#if BLOOMLINE_CATCH2_MAJOR >= 3
#include <catch2/catch_all.hpp>
#else
#include <catch2/catch.hpp>
#endif

#include <string>

inline auto HasSubstring(const std::string& text) {
#if BLOOMLINE_CATCH2_MAJOR >= 3
  return Catch::Matchers::ContainsSubstring(text);
#else
  return Catch::Matchers::Contains(text);
#endif
}

using Catch::Matchers::WithinRel;

// For any status with ok(). The expression is evaluated once.
#define REQUIRE_OK(...) REQUIRE(StatusText(__VA_ARGS__) == "ok")

template <typename Status>
auto StatusText(const Status& status) -> decltype(status.ToString()) {
  return status.ok() ? "ok" : status.ToString();
}

template <typename Status>
auto StatusText(const Status& status)
    -> decltype(std::string(status.message())) {
  return status.ok() ? "ok" : status.message();
}

#endif  // BLOOMLINE_TESTS_SUPPORT_CATCH_H_
