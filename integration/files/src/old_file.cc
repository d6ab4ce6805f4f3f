#include "old_file.h"

#include <sys/stat.h>

#include "core_call.h"
#include "file_version.h"
#include "transfer.h"

namespace bloomline::internal {
namespace {

using Code = Status::Code;

bool IsMissingOrEmpty(const std::string& path) {
  struct stat info;
  return stat(path.c_str(), &info) == 0 ? info.st_size == 0 : errno == ENOENT;
}

// Gives kUnknownFormat unless the file holds a filter in this format.
Status SurveyAs(int32_t format, const InputFile& file, uint64_t* keys) {
  bloomline_load_options options;
  bloomline_load_options_init(&options, sizeof(options));
  options.format = format;
  options.skip_checksum = 1;  // A few damaged bits hardly change the count.
  // With no room for a filter, a load checks only the header and the length.
  options.max_bytes = keys != nullptr ? UINT64_MAX : 1;

  FilterHandle filter;
  bool has_magic = false;
  const Status status = StreamFile(
      file, UINT64_MAX, [&](const Filter::Source& source, uint64_t size) {
        const Status loaded = LoadHandle(source, size, &options, &filter);
        has_magic = format == BLOOMLINE_FORMAT_CONTAINER &&
                    loaded.code() != Code::kUnknownFormat;
        return loaded;
      });
  if (status.ok() && keys != nullptr) {
    *keys = StatsOfHandle(filter.get()).estimated_keys;
  }
  if (status.code() == Code::kLimitExceeded) return Status();
  if (status.ok() || status.code() == Code::kIoError ||
      status.code() == Code::kOutOfMemory) {
    return status;
  }
  if (!has_magic) {
    return {Code::kUnknownFormat,
            "the file holds something other than a filter; to replace it "
            "anyway, set force"};
  }
  if (status.code() == Code::kUnsupported && keys != nullptr) {
    return {Code::kUnsupported,
            "a newer release wrote the file, so its keys cannot be counted; to "
            "replace it anyway, give a minimum of keys"};
  }
  return Status();
}

}  // namespace

Status SurveyOldFile(const std::string& path, uint64_t* keys) {
  if (keys != nullptr) *keys = 0;
  if (IsMissingOrEmpty(path)) return Status();
  InputFile file;
  Status status = file.Open(path);
  if (!status.ok()) return status;
  status = SurveyAs(BLOOMLINE_FORMAT_CONTAINER, file, keys);
  return status.code() == Code::kUnknownFormat
             ? SurveyAs(BLOOMLINE_FORMAT_GUAVA, file, keys)
             : status;
}

Status ReadOldVersion(const std::string& path, uint64_t* version) {
  *version = kNoVersion;
  if (IsMissingOrEmpty(path)) return Status();
  InputFile file;
  const Status status = file.Open(path);
  return status.ok() ? ReadVersion(file, version) : status;
}

}  // namespace bloomline::internal
