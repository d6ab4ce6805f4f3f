#include "replace.h"

#include "atomic_file.h"
#include "file_version.h"
#include "old_file.h"

namespace bloomline::internal {
namespace {

using Code = Status::Code;

// Sets `*is_update` if the file is just as the filter last read or saved it.
Status CheckUnchanged(const std::string& path, const SaveOptions& options,
                      uint64_t known_version, bool* is_update) {
  if (known_version == kNoVersion) return Status();
  uint64_t version = kNoVersion;
  const Status status = ReadOldVersion(path, &version);
  *is_update = version == known_version;
  if (options.force) return Status();
  if (!status.ok() || *is_update || version == kNoVersion) return status;
  return {Code::kConflict,
          "another writer has changed the file since this filter was read from "
          "it or saved to it; load it again, or use the locked update"};
}

Status CheckOldContent(const std::string& path, const SaveOptions& options,
                       const Replacement& replacement) {
  uint64_t old_keys = 0;
  const Status status =
      SurveyOldFile(path, options.min_keys ? nullptr : &old_keys);
  const bool is_forced = options.force && status.code() != Code::kOutOfMemory;
  if (!status.ok() && !is_forced) return status;
  const uint64_t half = old_keys - old_keys / 2;
  if (half == 0 || replacement.count_keys() >= half) return Status();
  return {Code::kLimitExceeded,
          "the filter has under half the keys of the one that it would "
          "replace; if their source is complete, set min_keys"};
}

Status CheckMinimum(const SaveOptions& options,
                    const Replacement& replacement) {
  const uint64_t min_keys = options.min_keys.value_or(0);
  if (min_keys == 0 || replacement.count_keys() >= min_keys) return Status();
  return {Code::kLimitExceeded, "the filter has fewer keys than min_keys"};
}

}  // namespace

Status ReplaceFile(const WriteLock& lock, const SaveOptions& options,
                   const Replacement& replacement) {
  if (replacement.known_version == nullptr) return kOutOfMemory;
  KnownVersion& known_version = *replacement.known_version;
  const std::string& path = lock.path();

  // An update has fewer keys than the file only if they were removed on
  // purpose.
  bool is_update = false;
  Status status = CheckUnchanged(path, options, known_version, &is_update);
  if (status.ok() && !is_update) {
    status = CheckOldContent(path, options, replacement);
  }
  if (status.ok()) status = CheckMinimum(options, replacement);

  AtomicFile file;
  InputFile written;
  uint64_t version = kNoVersion;
  if (status.ok()) status = file.Create(path);
  if (status.ok()) {
    status = WriteFile(&file, options.lz4, replacement.size, replacement.save);
  }
  if (status.ok()) status = file.Sync(&written);
  if (status.ok()) status = ReadVersion(written, &version);
  // Again, as `mv` and `cp` take no lock, and writing may have taken long.
  if (status.ok()) {
    status = CheckUnchanged(path, options, known_version, &is_update);
  }
  if (status.ok()) status = file.Rename();
  if (!status.ok()) return status;
  known_version = version;
  return file.SyncFolder();
}

}  // namespace bloomline::internal
