#include <algorithm>
#include <deque>
#include <filesystem>
#include <utility>

#include "bloomline/builder.h"
#include "bloomline/internal/units.h"
#include "commands/commands.h"
#include "files/filter_file.h"
#include "files/turn_to_write.h"
#include "keys/key_count.h"
#include "keys/key_input.h"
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

// The filter that the output holds. It is read only if a key is in doubt.
class OldFilter {
 public:
  explicit OldFilter(std::string path) : path_(std::move(path)) {}

  uint64_t CountHeld(const std::vector<std::string_view>& keys) {
    if (!std::exchange(has_read_, true)) {
      LoadOptions load;
      load.max_bytes = UINT64_MAX;
      load.skip_checksum = true;
      exists_ = OpenFile(path_, load, &filter_).ok();
      load.format = FilterFormat::kGuava;
      exists_ = exists_ || OpenFile(path_, load, &filter_).ok();
    }
    return std::count_if(keys.begin(), keys.end(), [&](std::string_view key) {
      return exists_ && filter_.MayContain(key);
    });
  }

  // Also frees its memory.
  uint64_t TakeKeyCount() {
    return exists_ ? std::exchange(filter_, {}).Stats().estimated_keys : 0;
  }

 private:
  const std::string path_;
  bool has_read_ = false;
  bool exists_ = false;
  Filter filter_;
};

// The builders show `tally` each batch once.
using Tally = std::function<void(const KeyReader&)>;

bool BuildFrozen(const Options& options, const Kind& kind, Filter* filter,
                 const Tally& tally) {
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
    tally(batch);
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
                     const Tally& tally) {
  FilterOptions wanted = {kind.kind, options.capacity.value_or(1),
                          options.rate.value_or(kDefaultRate),
                          options.max_bytes};
  FilterStats unused;
  if (!Check(Filter::Plan(wanted, &unused), kind.name)) return false;

  const bool holds_keys = !options.capacity && !CanReadTwice(options);
  std::deque<HeldBatch> held;
  if (!options.capacity) {
    uint64_t keys = 0;
    const auto count = [&](const KeyReader& batch) {
      if (holds_keys) {
        held.emplace_back(batch.keys());
        tally(batch);
      }
      keys += batch.keys().size();
      return true;
    };
    if (!ForEachBatch(options, KeyUse::kAdd, "counting", count)) return false;
    wanted.capacity = std::max<uint64_t>(keys, 1);
  }
  if (!Check(Filter::Create(wanted, filter), kind.name)) return false;

  if (holds_keys) {
    return std::all_of(held.begin(), held.end(), [&](const HeldBatch& batch) {
      return Check(batch.AddTo(filter), kind.name);
    });
  }
  return ForEachBatch(
      options, KeyUse::kAdd, "adding", [&](const KeyReader& batch) {
        tally(batch);
        return Check(filter->AddBatch(batch.keys().data(), batch.keys().size()),
                     kind.name);
      });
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
  OldFilter old(file.path);
  KeyCount::CountHeld count_held;
  if (!options.min_keys) {
    count_held = [&](const auto& doubtful) { return old.CountHeld(doubtful); };
  }
  const auto tally = [&](const KeyReader& batch) {
    keys.Add(batch, count_held);
  };
  const auto build = kind.frozen() ? BuildFrozen : BuildChangeable;
  if (!build(options, kind, &file.filter, tally)) return Exit::kError;

  const std::string shortfall = keys.certain < options.min_keys.value_or(0)
                                    ? "--min-keys is " +
                                          FormatCount(*options.min_keys) +
                                          ", and keys read: " + keys.Describe()
                                    : keys.WhyCutShort(old.TakeKeyCount());
  if (!shortfall.empty()) {
    return ExitFor(Fail(file.path + " is left as it was: " + shortfall));
  }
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
