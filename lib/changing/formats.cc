#include "changing/formats.h"

#include <utility>

#include "changing/errors.h"

namespace bloomline {

using namespace internal::changing;

namespace {

constexpr Status kUnknownFormat =
    InvalidArgument("format must be container or guava");

}  // namespace

Status Filter::SavedSize(uint64_t* size, FilterFormat format) const noexcept {
  if (!body_) return kNoFilter;
  switch (format) {
    case FilterFormat::kContainer:
      *size = ContainerSize(body_->shape);
      return {};
    case FilterFormat::kGuava:
      if (kind() != FilterKind::kClassic) {
        return InvalidArgument("only a classic filter has Guava's form");
      }
      *size = GuavaSize(body_->shape);
      return {};
  }
  return kUnknownFormat;
}

Status Filter::Save(const Sink& sink, FilterFormat format) const noexcept {
  uint64_t size = 0;
  if (Status status = SavedSize(&size, format); !status.ok()) return status;
  return CatchOutOfMemory([&] {
    return format == FilterFormat::kGuava ? SaveGuava(*body_, sink)
                                          : SaveContainer(*body_, sink);
  });
}

Status Filter::Load(std::string_view bytes, const LoadOptions& options,
                    Filter* filter) noexcept {
  const uint64_t size = bytes.size();
  return CatchOutOfMemory(
      [&] { return Load(SourceOver(&bytes), size, options, filter); });
}

Status Filter::Load(const Source& source, uint64_t size,
                    const LoadOptions& options, Filter* filter) noexcept {
  return CatchOutOfMemory([&] {
    switch (options.format) {
      case FilterFormat::kContainer:
        return LoadContainer(source, size, options, &filter->body_);
      case FilterFormat::kGuava:
        return LoadGuava(source, size, options, &filter->body_);
    }
    return kUnknownFormat;
  });
}

Status Filter::Open(std::string_view bytes, const LoadOptions& options,
                    Filter* filter,
                    std::shared_ptr<const void> owner) noexcept {
  if (options.format != FilterFormat::kContainer) {
    return InvalidArgument("only a container can be opened in place: load it");
  }
  return CatchOutOfMemory([&] {
    return OpenContainer(bytes, options, std::move(owner), &filter->body_);
  });
}

}  // namespace bloomline
