#include "bloomline/internal/units.h"

#include <fmt/format.h>

#include <cmath>
#include <cstdlib>
#include <initializer_list>
#include <string_view>

#include "bloomline/sizing.h"

namespace bloomline {
namespace {

struct Unit {
  std::string_view suffix;
  double factor;
};

std::optional<double> Parse(const std::string& text,
                            std::initializer_list<Unit> units) {
  char* rest = nullptr;
  const double number = std::strtod(text.c_str(), &rest);
  if (rest == text.c_str()) return std::nullopt;
  if (*rest == '\0') return number;
  for (const Unit& unit : units) {
    if (unit.suffix == rest) return number * unit.factor;
  }
  return std::nullopt;
}

std::optional<uint64_t> Whole(std::optional<double> number) {
  if (!number || !(*number >= 1 && *number <= 1e18)) return std::nullopt;
  return std::llround(*number);
}

}  // namespace

std::optional<uint64_t> ParseCount(const std::string& text) {
  // "1.000" is a thousand to some and one to others.
  if (text.find('.') != std::string::npos &&
      text.find_first_not_of("0123456789.") == std::string::npos) {
    return std::nullopt;
  }
  return Whole(Parse(text, {{"k", 1e3}, {"K", 1e3}, {"M", 1e6}, {"G", 1e9}}));
}

std::optional<uint64_t> ParseBytes(const std::string& text) {
  return Whole(Parse(text, {{"kB", 1e3},
                            {"MB", 1e6},
                            {"GB", 1e9},
                            {"KiB", 0x1p10},
                            {"MiB", 0x1p20},
                            {"GiB", 0x1p30}}));
}

std::optional<double> ParseRate(const std::string& text) {
  const std::optional<double> parsed = Parse(text, {{"%", 0.01}});
  if (!parsed) return std::nullopt;
  // Rounded, so that a percentage is the very same number as its fraction.
  const double rate = std::atof(fmt::format("{:.12g}", *parsed).c_str());
  if (rate >= Sizing::kMinRate && rate <= Sizing::kMaxRate) return rate;
  return std::nullopt;
}

std::string FormatCount(uint64_t count) {
  return fmt::format("{}", fmt::group_digits(count));
}

std::string FormatBytes(uint64_t bytes) {
  if (bytes < 1024) return fmt::format("{} B", bytes);
  double size = static_cast<double>(bytes) / 1024;
  const char* prefix = "KMGTPE";
  while (size >= 1024) {
    size /= 1024;
    ++prefix;
  }
  return fmt::format("{:.2f} {}iB", size, *prefix);
}

std::string FormatRate(double rate) {
  if (rate >= 1) return fmt::format("{:.0f}%", 100 * rate);
  return rate >= 1e-6 || rate == 0 ? fmt::format("{:.3g}%", 100 * rate)
                                   : fmt::format("{:.3g}", rate);
}

std::string FormatDecimal(double number) {
  return fmt::format("{:.2f}", number);
}

}  // namespace bloomline
