#include "filter_file.h"

#include <sys/stat.h>

#include <algorithm>

#include "bloomline/internal/units.h"
#include "console.h"
#include "guess_format.h"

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
  const bool is_guava =
      as_guava->ok() || as_guava->code() == Status::Code::kLimitExceeded;
  return is_guava ? *as_guava : status;
}

bool Read(decltype(OpenFile) read, const Options& options, FilterFile* file) {
  LoadOptions load;
  load.max_bytes = options.max_bytes;
  load.skip_checksum = options.skip_checksum;
  Status status;
  Status as_guava;
  // After a rename in between, the watch would be on another file.
  do {
    file->watch.reset();
    file->watch = std::make_unique<OverwriteWatch>(file->path);
    status = ReadAnyFormat(read, load, file, &as_guava);
  } while (status.ok() && !file->watch->IsStillAt(file->path));
  if (!file->CheckIntact()) return false;

  const bool is_mapped = read == OpenFile && !file->saved_as.lz4 &&
                         file->saved_as.format == FilterFormat::kContainer;
  if (!is_mapped) file->watch.reset();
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

template <typename Value>
std::optional<uint64_t> StatOf(const std::string& path, Value stat::*field) {
  struct stat info;
  if (stat(path.c_str(), &info) != 0) return std::nullopt;
  return info.*field;
}

}  // namespace

bool FilterFile::Open(const Options& options) {
  return Read(OpenFile, options, this);
}

bool FilterFile::Load(const Options& options) {
  return Read(LoadFile, options, this);
}

void FilterFile::WarnIfFarSmaller(const Options& options,
                                  std::optional<uint64_t> keys_read,
                                  Report* report) const {
  LoadOptions load;
  load.max_bytes = std::max(options.max_bytes, kDefaultMaxFilterBytes);
  FilterFile old{path};
  const OverwriteWatch against_faults(path);
  Status unused;
  // A file that is missing, damaged or no filter has no count to compare.
  if (!ReadAnyFormat(OpenFile, load, &old, &unused).ok()) return;
  const uint64_t before = old.filter.Stats().estimated_keys;
  // The estimate leaves out repeats, but is poor once the filter is saturated.
  const FilterStats stats = filter.Stats();
  const uint64_t most = keys_read.value_or(stats.estimated_keys);
  const uint64_t after =
      stats.saturated ? most : std::min(most, stats.estimated_keys);
  if (2 * after >= before) return;
  report->warnings.push_back(path + " had about " + FormatCount(before) +
                             " keys, and its replacement has about " +
                             FormatCount(after) +
                             "; check that their source is complete");
}

bool FilterFile::Save(const Options& options, Report report,
                      IfUnsynced if_unsynced) const {
  if (options.strict) {
    if (const FilterStats stats = filter.Stats(); stats.saturated) {
      report.warnings.push_back(SaturationWarning(path, stats));
    }
    for (const std::string& warning : report.warnings) {
      Say("--strict: " + warning);
    }
    if (!report.warnings.empty()) return Fail(path + " is left as it was");
  }
  const std::optional<uint64_t> old_inode = StatOf(path, &stat::st_ino);
  if (const Status status = SaveFile(filter, path, saved_as); !status.ok()) {
    const std::optional<uint64_t> inode = StatOf(path, &stat::st_ino);
    const bool is_replaced = old_inode && inode && inode != old_inode;
    if (!is_replaced || if_unsynced == IfUnsynced::kFail) {
      return Check(status, "cannot save " + path);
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
