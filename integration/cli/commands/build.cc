#include <old_file.h>

#include <algorithm>
#include <deque>
#include <filesystem>

#include "bloomline/builder.h"
#include "bloomline/internal/units.h"
#include "commands/commands.h"
#include "files/filter_file.h"
#include "files/turn_to_write.h"
#include "keys/key_count.h"
#include "output/console.h"

namespace bloomline::cli {
namespace {

namespace fs = std::filesystem;

// A batch from a pipe, kept until the keys have been counted.
class HeldBatch {
 public:
  explicit HeldBatch(const std::vector<std::string_view>& keys) {
    sizes_.reserve(keys.size());
    for (std::string_view key : keys) {
      bytes_ += key;
      sizes_.push_back(key.size());
    }
    bytes_.shrink_to_fit();
  }

  Status AddTo(Filter* filter) const {
    std::vector<std::string_view> keys;
    keys.reserve(sizes_.size());
    const char* next = bytes_.data();
    for (uint32_t size : sizes_) {
      keys.emplace_back(next, size);
      next += size;
    }
    return filter->AddBatch(keys.data(), keys.size());
  }

 private:
  std::string bytes_;
  std::vector<uint32_t> sizes_;
};

bool CheckOutputIsNotRead(const Options& options) {
  std::error_code ignored;
  for (const std::string& path : options.key_files) {
    if (fs::equivalent(path == "-" ? "/dev/stdin" : path, options.file,
                       ignored)) {
      return Fail(options.file + ": the output would replace the keys");
    }
  }
  return true;
}

bool BuildFrozen(const Options& options, const Kind& kind, Filter* filter,
                 KeyCount* keys) {
  if (options.capacity) {
    return Fail(std::string("a ") + kind.name +
                " filter is sized by its keys: leave out --capacity");
  }
  Sizing sizing;
  if (!Check(Sizing::ForRate(kind.layout, options.rate.value_or(kDefaultRate),
                             &sizing),
             kind.name)) {
    return false;
  }
  Builder builder(sizing);
  const auto add = [&](const KeyReader& batch) {
    builder.AddBatch(batch.keys().data(), batch.keys().size());
    keys->Add(batch);
    return Check(builder.status(), kind.name);
  };
  const auto block = std::make_shared<std::string>();
  if (!ForEachBatch(options, KeyUse::kAdd, "reading", add) ||
      !Check(builder.Finish(block.get()), kind.name)) {
    return false;
  }
  if (block->size() > options.max_bytes) {
    return Fail("the filter takes " + FormatBytes(block->size()) +
                ", which is more than --max-bytes");
  }
  return Check(Filter::OpenBlock(*block, filter, block), kind.name);
}

bool BuildChangeable(const Options& options, const Kind& kind, Filter* filter,
                     KeyCount* keys) {
  FilterOptions wanted = {kind.kind, options.capacity.value_or(1),
                          options.rate.value_or(kDefaultRate),
                          options.max_bytes};
  FilterStats unused;
  if (!Check(Filter::Plan(wanted, &unused), kind.name)) return false;

  const bool holds_keys = !options.capacity && !CanReadTwice(options);
  std::deque<HeldBatch> held;
  if (!options.capacity) {
    const auto count = [&](const KeyReader& batch) {
      if (holds_keys) held.emplace_back(batch.keys());
      keys->Add(batch);
      return true;
    };
    if (!ForEachBatch(options, KeyUse::kAdd, "counting", count)) return false;
    wanted.capacity = std::max<uint64_t>(keys->all, 1);
  }
  if (!Check(Filter::Create(wanted, filter), kind.name)) return false;

  if (holds_keys) {
    return std::all_of(held.begin(), held.end(), [&](const HeldBatch& batch) {
      return Check(batch.AddTo(filter), kind.name);
    });
  }
  *keys = {};
  const auto add = [&](const KeyReader& batch) {
    keys->Add(batch);
    return Check(filter->AddBatch(batch.keys().data(), batch.keys().size()),
                 kind.name);
  };
  return ForEachBatch(options, KeyUse::kAdd, "adding", add);
}

bool HasEnoughKeys(const KeyCount& keys, const Options& options) {
  if (options.min_keys) {
    return keys.certain >= *options.min_keys ||
           Fail(options.file + " is left as it was: --min-keys is " +
                FormatCount(*options.min_keys) +
                ", and keys read: " + keys.Describe());
  }
  // The save has such a check too, but it takes every key as certain.
  uint64_t old_keys = 0;
  if (keys.certain < keys.all)
    (void)internal::SurveyOldFile(options.file, &old_keys);
  FilterFile old{options.file};
  const auto holds = [&](auto key) { return old.filter.MayContain(key); };
  return 2 * keys.certain >= old_keys ||
         (old.Open(options) && keys.CheckReplaces(old.path, old_keys, holds));
}

}  // namespace

Exit Build(const Options& options) {
  FilterFile file{options.file};
  file.saved_as = {options.format.value_or(FilterFormat::kContainer),
                   options.lz4.value_or(false)};
  file.saved_as.force = options.force;
  // Below, a minimum is held against the keys read, which needs no estimate.
  if (options.min_keys) file.saved_as.min_keys = 0;
  const bool is_guava = file.saved_as.format == FilterFormat::kGuava;
  const Kind kind = options.kind.value_or(
      KindOf(is_guava ? FilterKind::kClassic : FilterKind::kBlocked));
  if (is_guava && kind.kind != FilterKind::kClassic) {
    return ExitFor(Fail("--format guava needs --kind classic"));
  }

  // Locked from the start, so that a later `add` goes into the new filter.
  TurnToWrite turn;
  if (!CheckOutputIsNotRead(options) || !turn.AwaitOutput(options)) {
    return Exit::kError;
  }
  KeyCount keys;
  const auto build = kind.frozen() ? BuildFrozen : BuildChangeable;
  if (!build(options, kind, &file.filter, &keys) ||
      !HasEnoughKeys(keys, options))
    return Exit::kError;

  Report report;
  report.fields = {Field::Count("keys_read", keys.read)};
  if (keys.certain == 0 && !options.capacity && !options.min_keys) {
    report.warnings.push_back(keys.all == 0
                                  ? "there were no keys, so the filter is empty"
                                  : "keys read: " + keys.Describe());
  }
  return ExitFor(file.Save(turn, options, report));
}

}  // namespace bloomline::cli
