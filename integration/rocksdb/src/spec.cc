#include "spec.h"

#include <algorithm>
#include <charconv>
#include <tuple>
#include <utility>

namespace bloomline::internal {
namespace {

constexpr std::string_view kSpecPrefix = "bloomline.";
constexpr int kMaxLevel = 99;

rocksdb::Status Refuse(std::string_view part, std::string_view reason) {
  return rocksdb::Status::InvalidArgument(
      "Bloomline option '" + std::string(part) + "'", std::string(reason));
}

// The text before and after the first `separator`. Without one, all is before.
std::pair<std::string_view, std::string_view> Split(std::string_view text,
                                                    char separator) {
  const size_t at = text.find(separator);
  if (at == std::string_view::npos) return {text, {}};
  return {text.substr(0, at), text.substr(at + 1)};
}

// Unlike strtod(), from_chars() does not depend on the locale.
template <typename Number>
bool ParseInRange(std::string_view text, Number min, Number max,
                  Number* number) {
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, *number);
  return error == std::errc() && stop == end && *number >= min &&
         *number <= max;
}

// Parses "10" or "0.1%".
Status ParseTarget(Layout layout, std::string_view text, Sizing* target) {
  static_assert(Sizing::kMinRate == 1e-9 && Sizing::kMaxRate == 0.9 &&
                    Sizing::kMinBitsPerKey == 1 && Sizing::kMaxBitsPerKey == 64,
                "The messages below state these limits");
  double number = 0;
  if (!text.empty() && text.back() == '%') {
    text.remove_suffix(1);
    if (!ParseInRange(text, 1e-7, 90.0, &number)) {
      return {Status::Code::kInvalidArgument,
              "the rate must be from 0.0000001% to 90%"};
    }
    // The division can round a limit to just outside the range.
    const double rate =
        std::clamp(number / 100, Sizing::kMinRate, Sizing::kMaxRate);
    return Sizing::ForRate(layout, rate, target);
  }
  if (!ParseInRange(text, 1.0, 64.0, &number)) {
    return {
        Status::Code::kInvalidArgument,
        "the equivalent Bloom's bits per key must be a number from 1 to 64"};
  }
  const Status status = Sizing::ForBitsPerKey(Layout::kBloom, number, target);
  if (layout == Layout::kCompact) *target = target->ForRun(SortedRun::kLast);
  return status;
}

// Parses "bloom:10", "compact:0.1%" or "auto:10".
rocksdb::Status ParseRule(std::string_view text, Rule* rule) {
  const auto [kind, amount] = Split(text, ':');
  if (kind != "bloom" && kind != "compact" && kind != "auto") {
    return Refuse(text, "the filter must be bloom, compact or auto");
  }
  Sizing target;
  const Status status = ParseTarget(
      kind == "compact" ? Layout::kCompact : Layout::kBloom, amount, &target);
  if (!status.ok()) return Refuse(text, status.message());

  *rule = kind == "auto" ? Rule{target.ForRun(SortedRun::kUpper),
                                target.ForRun(SortedRun::kLast)}
                         : Rule{target, target};
  return rocksdb::Status::OK();
}

// Parses "1" or "1-3".
bool ParseLevels(std::string_view text, int* low, int* high) {
  const auto [from, to] = Split(text, '-');
  return ParseInRange(from, 0, kMaxLevel, low) &&
         ParseInRange(from == text ? from : to, *low, kMaxLevel, high);
}

rocksdb::Status ParseClause(std::string_view clause, Spec* spec) {
  const auto [subject, value] = Split(clause, ':');
  if (subject == "transform") {
    if (value.empty()) return Refuse(clause, "the name is missing");
    if (!spec->transform.empty()) return Refuse(clause, "given twice");
    spec->transform = value;
    return rocksdb::Status::OK();
  }
  if (subject != "last" && subject.substr(0, 1) != "L") {
    return Refuse(clause,
                  "a clause must start with L<n>:, L<n>-<m>:, last: or "
                  "transform:");
  }

  if (value.empty()) return Refuse(clause, "the filter is missing");
  Rule rule;
  if (value != "none") {
    rocksdb::Status status = ParseRule(value, &rule);
    if (!status.ok()) return status;
  }
  if (subject == "last") {
    if (spec->last) return Refuse(clause, "given twice");
    spec->last = rule;
    return rocksdb::Status::OK();
  }

  int low = 0;
  int high = 0;
  if (!ParseLevels(subject.substr(1), &low, &high)) {
    return Refuse(clause, "levels must be from 0 to " +
                              std::to_string(kMaxLevel) + ", the lower first");
  }
  for (int level = low; level <= high; ++level) {
    if (!spec->levels.emplace(level, rule).second) {
      return Refuse(clause,
                    "level " + std::to_string(level) + " is given twice");
    }
  }
  return rocksdb::Status::OK();
}

bool IsInLastRun(const rocksdb::FilterBuildingContext& context) {
  // FIFO never merges, so none of its files is a small run above a large one.
  if (context.compaction_style == rocksdb::kCompactionStyleFIFO) return true;
  // Level 0 holds many runs, even where it is the only level.
  return context.is_bottommost ||
         (context.level_at_creation > 0 &&
          context.level_at_creation == context.num_levels - 1);
}

}  // namespace

rocksdb::Status Spec::Parse(std::string_view text, Spec* spec) {
  if (text.substr(0, kSpecPrefix.size()) != kSpecPrefix) {
    return Refuse(text, "expected a policy such as bloomline.auto:10");
  }
  if (text.back() == ',') return Refuse(text, "ends in a comma");

  *spec = Spec();
  auto [statement, rest] = Split(text.substr(kSpecPrefix.size()), ',');
  rocksdb::Status status = ParseRule(statement, &spec->base);
  while (status.ok() && !rest.empty()) {
    std::tie(statement, rest) = Split(rest, ',');
    status = ParseClause(statement, spec);
  }
  return status;
}

const std::optional<Sizing>& Spec::SizingFor(
    const rocksdb::FilterBuildingContext& context) const {
  // An external file can be ingested at any level: it gets the plain target.
  if (context.level_at_creation < 0) return base.last_run;

  const auto level = levels.find(context.level_at_creation);
  const Rule& rule = level == levels.end() ? base : level->second;
  if (!IsInLastRun(context)) return rule.upper_runs;
  return last ? last->last_run : rule.last_run;
}

bool Spec::LeavesOutFilters() const {
  return (last && !last->last_run) ||
         std::any_of(levels.begin(), levels.end(),
                     [](const auto& level) { return !level.second.last_run; });
}

}  // namespace bloomline::internal
