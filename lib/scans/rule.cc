#include "scans/rule.h"

#include <algorithm>
#include <charconv>

namespace bloomline::internal {
namespace {

constexpr Status Refuse(const char* cause) {
  return {Status::Code::kInvalidArgument, cause};
}

// Each Take function removes what it reads from the start of `text`.

bool Take(std::string_view& text, std::string_view word) {
  if (text.substr(0, word.size()) != word) return false;
  text.remove_prefix(word.size());
  return true;
}

template <typename Integer>
bool TakeInteger(std::string_view& text, Integer* number, int base = 10) {
  const auto [stop, error] =
      std::from_chars(text.data(), text.data() + text.size(), *number, base);
  text.remove_prefix(stop - text.data());
  return error == std::errc();
}

// Reads a number such as "0.25", and divides it by `unit`. The core must build
// where from_chars() takes only integers: on libc++, and before GCC 11.
bool TakeDecimal(std::string_view& text, double unit, double* number) {
  uint32_t whole = 0;
  uint32_t fraction = 0;
  double scale = 1;
  if (!TakeInteger(text, &whole)) return false;
  if (Take(text, ".")) {
    const size_t before = text.size();
    if (!TakeInteger(text, &fraction)) return false;
    for (size_t i = text.size(); i < before; ++i) scale *= 10;
  }
  *number = (whole * scale + fraction) / (scale * unit);
  return true;
}

Status TakeLengths(std::string_view& text, ScanRule* rule) {
  rule->kind = ScanRule::Kind::kLengths;
  uint8_t before = 0;
  for (uint8_t& length : rule->values) {
    if (!TakeInteger(text, &length) || length <= before) {
      return Refuse(
          "a scan rule's lengths must rise, from 1 to 255, as in "
          "lengths:8+10+17");
    }
    if (!Take(text, "+")) return {};
    before = length;
  }
  return Refuse("a scan rule has at most eight lengths");
}

Status TakeDelimiter(std::string_view& text, ScanRule* rule) {
  rule->kind = ScanRule::Kind::kDelimiter;
  uint8_t& delimiter = rule->values[0];
  bool is_byte = !text.empty();
  if (Take(text, "0x")) {
    is_byte = TakeInteger(text, &delimiter, 16);
  } else if (is_byte) {
    delimiter = text.front();
    text.remove_prefix(1);
  }
  if (is_byte && (text.empty() || text.front() == ',')) return {};
  return Refuse(
      "a scan rule's delimiter must be one byte, as in delimiter:/ or "
      "delimiter:0x00");
}

Status ParseSizing(std::string_view text, Sizing* sizing) {
  if (text.empty()) return Sizing::ForRate(Layout::kCompact, 0.01, sizing);
  double number = 0;
  if (Take(text, ",rate:")) {
    if (TakeDecimal(text, 100, &number) && text == "%" &&
        Sizing::ForRate(Layout::kCompact, number, sizing).ok()) {
      return {};
    }
    return Refuse("a scan rule's rate must be from 0.0000001% to 90%");
  }
  if (Take(text, ",bits:")) {
    if (TakeDecimal(text, 1, &number) && text.empty() &&
        Sizing::ForBitsPerKey(Layout::kCompact, number, sizing).ok()) {
      return {};
    }
    return Refuse("a scan rule's bits must be a number from 1 to 64");
  }
  return Refuse(
      "a scan rule joins its lengths with +, and may end only in a clause such "
      "as ,rate:1% or ,bits:7");
}

}  // namespace

Status ParseScanRule(std::string_view text, ScanRule* rule, Sizing* sizing) {
  ScanRule parsed;
  Status status = Refuse("a scan rule must start with lengths: or delimiter:");
  if (Take(text, "lengths:")) {
    status = TakeLengths(text, &parsed);
  } else if (Take(text, "delimiter:")) {
    status = TakeDelimiter(text, &parsed);
  }
  if (status.ok()) status = ParseSizing(text, sizing);
  if (status.ok()) *rule = parsed;
  return status;
}

bool IsWellFormed(const ScanRule& rule) {
  const auto& values = rule.values;
  size_t used = 1;
  if (rule.kind == ScanRule::Kind::kLengths) {
    if (values[0] == 0) return false;
    while (used < values.size() && values[used] > values[used - 1]) ++used;
  } else if (rule.kind != ScanRule::Kind::kDelimiter) {
    return false;
  }
  return std::all_of(values.begin() + used, values.end(),
                     [](uint8_t value) { return value == 0; });
}

}  // namespace bloomline::internal
