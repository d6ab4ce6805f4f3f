#include "filter_file.h"

#include <sys/stat.h>

#include "bloomline/internal/units.h"
#include "console.h"

namespace bloomline::cli {
namespace {

bool Read(decltype(OpenFile) read, const Options& options, FilterFile* file) {
  LoadOptions load;
  load.max_bytes = options.max_bytes;
  load.skip_checksum = options.skip_checksum;
  const Status status = read(file->path, load, &file->filter, &file->saved_as);
  if (status.code() != Status::Code::kUnknownFormat) {
    return Check(status, file->path);
  }
  // Guava's form has no magic number, but its header must match its length.
  load.format = FilterFormat::kGuava;
  const Status guava = read(file->path, load, &file->filter, &file->saved_as);
  const bool is_guava =
      guava.ok() || guava.code() == Status::Code::kLimitExceeded;
  return Check(is_guava ? guava : status, file->path);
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

bool FilterFile::Save(const Options& options, Report report,
                      IfUnsynced if_unsynced) const {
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
    report->warnings.push_back(
        path + " is saturated: its rate is " + FormatRate(stats.rate) +
        " instead of " + FormatRate(stats.target_rate) +
        ". No key is lost, but build it again with a larger " +
        (stats.kind == FilterKind::kScalable ? "--max-bytes" : "--capacity"));
  }
}

const char* FilterFile::KindName() const {
  const FilterStats stats = filter.Stats();
  return KindOf(stats.kind, stats.layout).name;
}

}  // namespace bloomline::cli
