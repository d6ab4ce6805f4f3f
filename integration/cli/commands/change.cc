// The commands that change a saved filter. Each changes a copy in memory and
// saves it last, so a failure leaves the file as it was.

#include "bloomline/internal/units.h"
#include "commands/commands.h"
#include "files/filter_file.h"
#include "files/merge_output.h"
#include "files/turn_to_write.h"
#include "keys/key_input.h"
#include "output/console.h"

namespace bloomline::cli {
namespace {

bool CheckChangeable(const FilterFile& file) {
  return !file.filter.read_only() ||
         Fail(file.path + ": a " + file.KindName() +
              " filter is read-only; build it again from all its keys");
}

}  // namespace

Exit Add(const Options& options) {
  TurnToWrite turn;
  FilterFile file{options.file};
  if (!turn.Await(file.path) || !file.Load(options) || !CheckChangeable(file)) {
    return Exit::kError;
  }
  uint64_t keys = 0;
  uint64_t new_keys = 0;
  const auto add = [&](const KeyReader& batch) {
    const size_t count = batch.keys().size();
    Answers was_new = {};
    const Status status =
        file.filter.AddBatch(batch.keys().data(), count, was_new.data());
    for (size_t i = 0; i < count; ++i) {
      if (batch.roles()[i] == KeyRole::kExtra) continue;
      ++keys;
      new_keys += was_new[i];
    }
    return Check(status, file.path);
  };
  if (!ForEachBatch(options, KeyUse::kAdd, "adding", add)) return Exit::kError;

  Report report;
  report.fields = {Field::Count("keys_read", keys),
                   Field::Count("keys_new", new_keys)};
  return ExitFor(file.Save(turn, options, report));
}

Exit Remove(const Options& options) {
  TurnToWrite turn;
  FilterFile file{options.file};
  if (!turn.Await(file.path) || !file.Load(options)) return Exit::kError;
  if (file.filter.kind() != FilterKind::kCounting) {
    return ExitFor(Fail(file.path + ": a " + file.KindName() +
                        " filter cannot remove keys; build it with "
                        "--kind counting"));
  }
  uint64_t keys = 0;
  uint64_t doubtful = 0;
  std::string first_doubtful;
  const auto remove = [&](const KeyReader& batch) {
    for (size_t i = 0; i < batch.keys().size(); ++i, ++keys) {
      // To leave a key costs a false positive, but to remove one that was never
      // added can lose others.
      if (batch.roles()[i] != KeyRole::kCertain) {
        if (doubtful++ == 0) first_doubtful = batch.Place(i);
        continue;
      }
      bool was_present = false;
      if (!Check(file.filter.Remove(batch.keys()[i], &was_present),
                 file.path)) {
        return false;
      }
      // Then others in the list may be false positives.
      if (!was_present) {
        return Fail(
            batch.Place(i) +
            " is not in the filter, so nothing was "
            "removed: removing keys that were not added can lose others");
      }
    }
    return true;
  };
  if (!ForEachBatch(options, KeyUse::kExact, "removing", remove))
    return Exit::kError;

  Report report;
  report.fields = {Field::Count("keys_read", keys)};
  if (doubtful > 0) {
    report.warnings.push_back(
        first_doubtful + " was not removed (" + FormatCount(doubtful) +
        " such in all), as it may be a header or a comment, or more than a "
        "bare key. To remove such keys as they stand, list them with "
        "--key-format lines");
  }
  // After an error a script might retry, and so remove the keys twice.
  return ExitFor(file.Save(turn, options, report, IfUnsynced::kWarn));
}

Exit Merge(const Options& options) {
  // The output may be one of the inputs.
  TurnToWrite turn;
  MergeOutput output(options);
  FilterFile merged{options.merged_files.front()};
  if (!turn.AwaitOutput(options) || !output.NoteVersion() ||
      !merged.Load(options)) {
    return Exit::kError;
  }

  for (size_t i = 1; i < options.merged_files.size(); ++i) {
    FilterFile other{options.merged_files[i]};
    if (!CheckChangeable(merged) || !other.Open(options) ||
        !Check(merged.filter.Merge(other.filter),
               "cannot merge " + other.path + " with " + merged.path)) {
      return Exit::kError;
    }
  }
  if (!output.CheckKeptBy(merged.filter)) return Exit::kError;
  merged.path = options.file;
  merged.saved_as = {options.format.value_or(merged.saved_as.format),
                     options.lz4.value_or(merged.saved_as.lz4),
                     options.min_keys, options.force};
  return ExitFor(merged.Save(turn, options, Report()));
}

}  // namespace bloomline::cli
