#include "files/filter_file.h"

#include <old_file.h>
#include <replace.h>
#include <sys/stat.h>

#include <cstdint>
#include <optional>

#include "bloomline/internal/units.h"
#include "files/guess_format.h"
#include "output/console.h"

namespace bloomline::cli {
namespace {

// Guava's form has no magic number, so it is tried second. Its outcome is left
// in `*as_guava`.
Status ReadAnyFormat(decltype(OpenFile) read, LoadOptions load,
                     FilterFile* file, Status* as_guava) {
  const Status status = read(file->path, load, &file->filter, &file->saved_as);
  if (status.code() != Status::Code::kUnknownFormat) return status;
  load.format = FilterFormat::kGuava;
  *as_guava = read(file->path, load, &file->filter, &file->saved_as);
  const bool is_guava = as_guava->ok() ||
                        as_guava->code() == Status::Code::kLimitExceeded ||
                        as_guava->code() == Status::Code::kConflict;
  return is_guava ? *as_guava : status;
}

bool Read(decltype(OpenFile) read, const Options& options, FilterFile* file) {
  LoadOptions load;
  load.max_bytes = options.max_bytes;
  load.skip_checksum = options.skip_checksum;
  Status as_guava;
  const Status status = ReadAnyFormat(read, load, file, &as_guava);
  const std::string guess = status.code() == Status::Code::kUnknownFormat
                                ? GuessFormat(file->path, as_guava)
                                : "";
  return guess.empty()
             ? Check(status, file->path)
             : Fail(file->path + ": " + status.message() + "; " + guess);
}

std::string SaturationWarning(const std::string& path,
                              const FilterStats& stats) {
  return path + " is saturated: its rate is " + FormatRate(stats.rate) +
         " instead of " + FormatRate(stats.target_rate) +
         ". No key is lost, but build it again with a larger " +
         (stats.kind == FilterKind::kScalable ? "--max-bytes" : "--capacity");
}

// Says why a save failed in terms of the command's flags.
bool FailSave(const FilterFile& file, Status status) {
  const std::string unchanged = file.path + " is left as it was: ";
  if (status.code() == Status::Code::kConflict) {
    return Fail(unchanged +
                "another program has replaced it meanwhile; run this again");
  }
  if (status.code() != Status::Code::kLimitExceeded) {
    return Check(status, "cannot save " + file.path);
  }
  const std::string keys = FormatCount(file.filter.Stats().estimated_keys);
  if (file.saved_as.min_keys) {
    return Fail(unchanged + "--min-keys is " +
                FormatCount(*file.saved_as.min_keys) +
                ", and its replacement has about " + keys + " keys");
  }
  uint64_t old_keys = 0;
  return Check(internal::SurveyOldFile(file.path, &old_keys), file.path) &&
         Fail(unchanged + "it has about " + FormatCount(old_keys) +
              " keys, and its replacement has about " + keys +
              "; if their source is complete, give --min-keys");
}

template <typename Value>
std::optional<uint64_t> StatOf(const std::string& path, Value stat::*field) {
  struct stat info;
  if (stat(path.c_str(), &info) != 0) return std::nullopt;
  return info.*field;
}

}  // namespace

bool FilterFile::Open(const Options& options) {
  return Read(options.map ? MapFile : OpenFile, options, this);
}

bool FilterFile::Load(const Options& options) {
  return Read(LoadFile, options, this);
}

bool FilterFile::Save(const TurnToWrite& turn, const Options& options,
                      Report report, IfUnsynced if_unsynced) const {
  if (options.strict) {
    if (const FilterStats stats = filter.Stats(); stats.saturated) {
      report.warnings.push_back(SaturationWarning(path, stats));
    }
    for (const std::string& warning : report.warnings) {
      Say("--strict: " + warning);
    }
    if (!report.warnings.empty()) return Fail(path + " is left as it was");
  }
  internal::HaltIfSignalled();
  const std::optional<uint64_t> old_inode = StatOf(path, &stat::st_ino);
  const Status status = SaveLockedFile(filter, turn.lock(), saved_as);
  if (!status.ok()) {
    const std::optional<uint64_t> inode = StatOf(path, &stat::st_ino);
    const bool is_replaced = status.code() == Status::Code::kIoError &&
                             old_inode && inode && inode != old_inode;
    if (!is_replaced || if_unsynced == IfUnsynced::kFail) {
      return FailSave(*this, status);
    }
    report.warnings.push_back(path + ": " + status.message() +
                              ", so a crash could undo the change");
  }
  Describe(&report);
  ReportChange(report, options.json);
  return true;
}

void FilterFile::Describe(Report* report) const {
  const FilterStats stats = filter.Stats();
  // A frozen filter has no target, and a compact one no bits to count.
  const auto unless_frozen = [&](auto value) {
    return stats.kind == FilterKind::kFrozen ? std::nullopt
                                             : std::optional(value);
  };
  const Record fields = {
      Field::Text("file", path),
      Field::Text("kind", KindOf(stats.kind, stats.layout).name),
      Field::Text("format", FormatName(saved_as.format)),
      Field::Flag("lz4", saved_as.lz4),
      Field::Bytes("file_bytes", StatOf(path, &stat::st_size)),
      Field::Bytes("bytes", stats.bytes),
      Field::Count("capacity", unless_frozen(stats.capacity)),
      Field::Count("estimated_keys", stats.estimated_keys),
      Field::BitsPerKey(stats.bytes, stats.estimated_keys),
      Field::Count("probes", unless_frozen(stats.probes)),
      Field::Count("stages", unless_frozen(stats.stages)),
      Field::Rate("fill", unless_frozen(stats.fill)),
      Field::Rate("target_rate", unless_frozen(stats.target_rate)),
      Field::Rate("rate", stats.rate),
      Field::Flag("saturated", stats.saturated),
  };
  report->fields.insert(report->fields.end(), fields.begin(), fields.end());
  if (stats.saturated) {
    report->warnings.push_back(SaturationWarning(path, stats));
  }
}

const char* FilterFile::KindName() const {
  const FilterStats stats = filter.Stats();
  return KindOf(stats.kind, stats.layout).name;
}

}  // namespace bloomline::cli
