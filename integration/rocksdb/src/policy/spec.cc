#include "policy/spec.h"

#include <algorithm>
#include <charconv>
#include <tuple>
#include <utility>

#include "bloomline/internal/allocation_rule.h"

namespace bloomline::internal {
namespace {

constexpr std::string_view kSpecPrefix = "bloomline.";
constexpr std::string_view kBudgetPrefix = "bloomline.budget";
constexpr int kMaxLevel = 99;

rocksdb::Status RefuseOption(std::string_view part, std::string_view reason) {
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
    return RefuseOption(text, "the filter must be bloom, compact or auto");
  }
  Sizing target;
  const Status status = ParseTarget(
      kind == "compact" ? Layout::kCompact : Layout::kBloom, amount, &target);
  if (!status.ok()) return RefuseOption(text, status.message());

  *rule = kind == "auto" ? Rule{target.ForRun(SortedRun::kUpper),
                                target.ForRun(SortedRun::kLast)}
                         : Rule{target, target};
  return rocksdb::Status::OK();
}

// Parses "budget", "budget:5" or "budget:512MiB".
rocksdb::Status ParseAllowance(std::string_view text, Allowance* allowance) {
  static_assert(kMostBudgetBits == 24, "The messages below state this limit");
  if (text == "budget") {
    allowance->bits_per_key = Allowance::kAutomaticBitsPerKey;
    allowance->is_automatic = true;
    return rocksdb::Status::OK();
  }
  const auto [kind, amount] = Split(text, ':');
  if (kind == "budget") {
    if (ParseInRange(amount, 1.0, kMostBudgetBits, &allowance->bits_per_key)) {
      return rocksdb::Status::OK();
    }
    allowance->bits_per_key = 0;
    const size_t unit_at = amount.size() - std::min<size_t>(amount.size(), 3);
    double unit_bytes = 1;
    for (const std::string_view unit : {"KiB", "MiB", "GiB", "TiB"}) {
      unit_bytes *= 1024;
      double number = 0;
      if (amount.substr(unit_at) == unit &&
          ParseInRange(amount.substr(0, unit_at), 0x1p10 / unit_bytes,
                       0x1p50 / unit_bytes, &number)) {
        allowance->bytes = static_cast<uint64_t>(number * unit_bytes);
        return rocksdb::Status::OK();
      }
    }
  }
  return RefuseOption(
      text,
      "a budget is bloomline.budget alone, budget:BITS with 1 to 24 bits per "
      "key, or a size such as budget:512MiB, from 1KiB to 1024TiB");
}

rocksdb::Status ParseFloor(std::string_view clause, Allowance* allowance) {
  const auto [subject, value] = Split(clause, ':');
  if (subject != "floor") {
    return RefuseOption(
        clause,
        "a budget's clause must start with floor:, transform: or write:");
  }
  if (allowance->floor) return RefuseOption(clause, "given twice");
  const double most =
      allowance->bytes > 0 ? kMostBudgetBits : allowance->bits_per_key;
  if (!ParseInRange(value, 1.0, most, &allowance->floor.emplace())) {
    return RefuseOption(
        clause,
        "the floor must be from 1 to 24 bits per key, and no more "
        "than the budget");
  }
  return rocksdb::Status::OK();
}

// A budget in bytes cannot know the number of keys, so it uses 7 bits per key,
// for about the false-positive rate of a 10-bit Bloom filter.
Rule AverageOf(const Allowance& allowance) {
  const double bits = allowance.bytes > 0
                          ? std::max(7.0, allowance.floor.value_or(0))
                          : allowance.bits_per_key;
  Sizing sizing;
  (void)Sizing::ForBitsPerKey(Layout::kCompact, bits, &sizing);
  return {sizing, sizing};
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
    if (value.empty()) return RefuseOption(clause, "the name is missing");
    if (spec->names_transform) return RefuseOption(clause, "given twice");
    spec->names_transform = true;
    if (value != "none") spec->transform = value;
    return rocksdb::Status::OK();
  }
  if (subject == "write") {
    if (spec->written_policy) return RefuseOption(clause, "given twice");
    spec->written_policy = value;
    return rocksdb::Status::OK();
  }
  if (spec->allowance) return ParseFloor(clause, &*spec->allowance);
  if (subject != "last" && subject.substr(0, 1) != "L") {
    return RefuseOption(clause,
                        "a clause must start with L<n>:, L<n>-<m>:, last:, "
                        "transform: or write:");
  }

  if (value.empty()) return RefuseOption(clause, "the filter is missing");
  Rule rule;
  if (value != "none") {
    rocksdb::Status status = ParseRule(value, &rule);
    if (!status.ok()) return status;
  }
  if (subject == "last") {
    if (spec->last) return RefuseOption(clause, "given twice");
    spec->last = rule;
    return rocksdb::Status::OK();
  }

  int low = 0;
  int high = 0;
  if (!ParseLevels(subject.substr(1), &low, &high)) {
    return RefuseOption(clause, "levels must be from 0 to " +
                                    std::to_string(kMaxLevel) +
                                    ", the lower first");
  }
  for (int level = low; level <= high; ++level) {
    if (!spec->levels.emplace(level, rule).second) {
      return RefuseOption(clause,
                          "level " + std::to_string(level) + " is given twice");
    }
  }
  return rocksdb::Status::OK();
}

bool IsInLastRun(const rocksdb::FilterBuildingContext& context) {
  // FIFO compaction never merges files into a larger run, so every file counts
  // as part of the last one.
  if (context.compaction_style == rocksdb::kCompactionStyleFIFO) return true;
  // Level 0 holds many runs, even where it is the only level.
  return context.is_bottommost ||
         (context.level_at_creation > 0 &&
          context.level_at_creation == context.num_levels - 1);
}

}  // namespace

bool Spec::NamesABudget(std::string_view text) {
  return text.substr(0, kBudgetPrefix.size()) == kBudgetPrefix;
}

rocksdb::Status Spec::Parse(std::string_view text, Spec* spec) {
  if (text.substr(0, kSpecPrefix.size()) != kSpecPrefix) {
    return RefuseOption(text, "expected a policy such as bloomline.auto:10");
  }
  if (text.back() == ',') return RefuseOption(text, "ends in a comma");

  *spec = Spec();
  auto [statement, rest] = Split(text.substr(kSpecPrefix.size()), ',');
  rocksdb::Status status =
      NamesABudget(text) ? ParseAllowance(statement, &spec->allowance.emplace())
                         : ParseRule(statement, &spec->base);
  while (status.ok() && !rest.empty()) {
    std::tie(statement, rest) = Split(rest, ',');
    status = ParseClause(statement, spec);
  }
  if (status.ok() && !spec->transform.empty() &&
      spec->written_policy.value_or("none") != "none") {
    return RefuseOption(text,
                        "a stock filter knows no key transform, and would miss "
                        "keys: use write:none");
  }
  if (status.ok() && spec->allowance) {
    spec->base = AverageOf(*spec->allowance);
  }
  return status;
}

std::optional<Spec> Spec::OfFiltersBy(std::string_view policy_name) {
  Spec spec;
  if (policy_name.substr(0, kSpecPrefix.size()) != kSpecPrefix ||
      !Parse(policy_name, &spec).ok() || spec.written_policy) {
    return std::nullopt;
  }
  return spec;
}

std::optional<Spec> Spec::OfFilterIn(const rocksdb::TableProperties& file) {
  return file.filter_size > 0 ? OfFiltersBy(file.filter_policy_name)
                              : std::nullopt;
}

const std::optional<Sizing>& Spec::SizingFor(
    const rocksdb::FilterBuildingContext& context) const {
  // An external file can be ingested at any level, so it ignores the clauses
  // and gets the spec's leading filter, sized as for the last run.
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
