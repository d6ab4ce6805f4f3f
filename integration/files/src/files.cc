#include "bloomline/files.h"

#include <utility>

#include "paths.h"
#include "replace.h"
#include "transfer.h"

namespace bloomline {
namespace {

using internal::FilterOrigin;
using internal::ReadMode;

Status Read(const std::string& path, const LoadOptions& options, ReadMode mode,
            Filter* filter, SaveOptions* saved_as) {
  if (options.format != FilterFormat::kContainer) mode = ReadMode::kLoad;
  Filter made;
  const auto load = [&](const Filter::Source& source, uint64_t size) {
    return Filter::Load(source, size, options, &made);
  };
  const auto open = [&](std::string_view bytes,
                        const std::shared_ptr<const void>& owner) {
    return Filter::Open(bytes, options, &made, owner);
  };
  const auto known_version = [&](uint64_t file_id) {
    return FilterOrigin::VersionOf(made, file_id);
  };
  bool lz4 = false;
  const Status status = internal::WithoutThrowing([&] {
    return internal::ReadFile(path, mode, options.max_bytes,
                              {load, open, known_version}, &lz4);
  });
  if (!status.ok()) return status;
  *filter = std::move(made);
  if (saved_as != nullptr) *saved_as = {options.format, lz4};
  return status;
}

}  // namespace

Status internal::SaveLockedFile(const Filter& filter, const WriteLock& lock,
                                const SaveOptions& options) {
  uint64_t size = 0;
  const Status status = filter.SavedSize(&size, options.format);
  if (!status.ok()) return status;
  const auto save = [&](const Filter::Sink& sink) {
    return filter.Save(sink, options.format);
  };
  return ReplaceFile(lock, options,
                     {size, save, [&] { return KeysHeld(filter.Stats()); },
                      FilterOrigin::VersionOf(filter, FileId(lock.path()))});
}

Status SaveFile(const Filter& filter, const std::string& path,
                const SaveOptions& options) noexcept {
  return internal::WithoutThrowing([&] {
    internal::WriteLock lock;
    const Status status = lock.Acquire(path);
    return status.ok() ? SaveLockedFile(filter, lock, options) : status;
  });
}

Status UpdateFile(const std::string& path, const LoadOptions& options,
                  const std::function<Status(Filter*)>& change) noexcept {
  return internal::WithoutThrowing([&] {
    internal::WriteLock lock;
    Filter filter;
    SaveOptions saved_as;
    Status status = lock.Acquire(path);
    if (status.ok()) status = LoadFile(path, options, &filter, &saved_as);
    if (status.ok()) status = change(&filter);
    return status.ok() ? SaveLockedFile(filter, lock, saved_as) : status;
  });
}

Status OpenFile(const std::string& path, const LoadOptions& options,
                Filter* filter, SaveOptions* saved_as) noexcept {
  return Read(path, options, ReadMode::kOpen, filter, saved_as);
}

Status MapFile(const std::string& path, const LoadOptions& options,
               Filter* filter, SaveOptions* saved_as) noexcept {
  return Read(path, options, ReadMode::kMap, filter, saved_as);
}

Status LoadFile(const std::string& path, const LoadOptions& options,
                Filter* filter, SaveOptions* saved_as) noexcept {
  return Read(path, options, ReadMode::kLoad, filter, saved_as);
}

}  // namespace bloomline
