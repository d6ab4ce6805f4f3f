#ifndef BLOOMLINE_INTERNAL_UNITS_H_
#define BLOOMLINE_INTERNAL_UNITS_H_

// Numbers as people type and read them.

#include <cstdint>
#include <optional>
#include <string>

namespace bloomline {

std::optional<uint64_t> ParseCount(const std::string& text);  // 1e6 or 1M.
std::optional<uint64_t> ParseBytes(const std::string& text);  // 8GiB or 8GB.
std::optional<double> ParseRate(const std::string& text);     // 0.01 or 1%.

std::string FormatCount(uint64_t count);
std::string FormatBytes(uint64_t bytes);
std::string FormatRate(double rate);
std::string FormatDecimal(double number);

}  // namespace bloomline

#endif  // BLOOMLINE_INTERNAL_UNITS_H_
