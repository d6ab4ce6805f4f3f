#include "bloomline/files.h"

#include "transfer.h"

namespace bloomline {
namespace {

Status Read(const std::string& path, const LoadOptions& options, bool map,
            Filter* filter, SaveOptions* saved_as) {
  const auto open = [&](std::string_view bytes,
                        const std::shared_ptr<const void>& owner) {
    return Filter::Open(bytes, options, filter, owner);
  };
  const auto load = [&](const Filter::Source& source, uint64_t size) {
    return Filter::Load(source, size, options, filter);
  };
  bool lz4 = false;
  const Status status = internal::WithoutThrowing([&] {
    return internal::ReadFile(path, options.max_bytes,
                              map ? open : internal::Opener(), load, &lz4);
  });
  if (status.ok() && saved_as != nullptr) *saved_as = {options.format, lz4};
  return status;
}

}  // namespace

Status SaveFile(const Filter& filter, const std::string& path,
                const SaveOptions& options) noexcept {
  uint64_t size = 0;
  const Status status = filter.SavedSize(&size, options.format);
  if (!status.ok()) return status;
  const auto save = [&](const Filter::Sink& sink) {
    return filter.Save(sink, options.format);
  };
  return internal::WithoutThrowing(
      [&] { return internal::WriteFile(path, options.lz4, size, save); });
}

Status OpenFile(const std::string& path, const LoadOptions& options,
                Filter* filter, SaveOptions* saved_as) noexcept {
  const bool map = options.format == FilterFormat::kContainer;
  return Read(path, options, map, filter, saved_as);
}

Status LoadFile(const std::string& path, const LoadOptions& options,
                Filter* filter, SaveOptions* saved_as) noexcept {
  return Read(path, options, /*map=*/false, filter, saved_as);
}

}  // namespace bloomline
