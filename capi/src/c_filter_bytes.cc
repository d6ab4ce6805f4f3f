// Turning filters into bytes and back.

#include <utility>

#include "bloomline/filter_origin.h"
#include "c_filter.h"
#include "c_keys.h"

namespace {

using bloomline::Filter;
using bloomline::FilterFormat;
using bloomline::LoadOptions;
using bloomline::Status;
using namespace bloomline::capi;

static_assert(FilterFormat{BLOOMLINE_FORMAT_CONTAINER} ==
              FilterFormat::kContainer);
static_assert(FilterFormat{BLOOMLINE_FORMAT_GUAVA} == FilterFormat::kGuava);

constexpr Status kNullBytes = Invalid("bytes is NULL");

Status CheckOutput(const bloomline_filter* filter, const void* buffer,
                   size_t capacity, const size_t* size) {
  if (filter == nullptr) return kNullFilter;
  if (IsMissing(buffer, capacity)) return Invalid("buffer is NULL");
  return size != nullptr ? Status() : Invalid("size is NULL");
}

// MakeHandle() for a `make(const LoadOptions&, Filter*)`.
template <typename Make>
int32_t LoadHandle(const bloomline_load_options* options,
                   bloomline_filter** handle, const char** message,
                   const Make& make) {
  return MakeHandle(handle, message, [&](Filter* made) {
    if (options == nullptr) return make(LoadOptions(), made);
    if (Status status = CheckOptions(*options); !status.ok()) return status;
    return make(LoadOptions{ToEnum<FilterFormat>(options->format),
                            MaxBytesOrDefault(options->max_bytes),
                            options->skip_checksum != 0},
                made);
  });
}

// Calls `open(owner)`. Whatever happens, `release` runs when the owner ends.
template <typename Open>
int32_t WithOwner(bloomline_release release, void* context,
                  bloomline_filter** handle, const char** message,
                  const Open& open) {
  std::shared_ptr<const void> owner;
  try {
    if (release != nullptr) owner.reset(context, release);
  } catch (const std::bad_alloc&) {
    if (handle != nullptr) *handle = nullptr;
    return Report(kNoMemoryForHandle, message);
  }
  return open(owner);
}

}  // namespace

int32_t bloomline_filter_freeze(const bloomline_filter* filter, void* buffer,
                                size_t capacity, size_t* size,
                                const char** message) {
  const Status status = CheckOutput(filter, buffer, capacity, size);
  return Report(
      status.ok() ? filter->keys.Freeze(buffer, capacity, size) : status,
      message);
}

// The lambdas below capture two words at most, so that a std::function holds
// them without allocating, and cannot throw.

int32_t bloomline_filter_save(const bloomline_filter* filter, int32_t format,
                              void* buffer, size_t capacity, size_t* size,
                              const char** message) {
  uint64_t needed = 0;
  Status status = CheckOutput(filter, buffer, capacity, size);
  if (status.ok()) {
    status = filter->keys.SavedSize(&needed, ToEnum<FilterFormat>(format));
  }
  if (!status.ok()) return Report(status, message);
  *size = needed;
  if (capacity < needed) {
    return Report({Status::Code::kBufferTooSmall,
                   "the buffer is smaller than the saved filter"},
                  message);
  }
  char* next = static_cast<char*>(buffer);
  const auto append = [&next](std::string_view piece) {
    next = std::copy(piece.begin(), piece.end(), next);
    return Status();
  };
  return Report(filter->keys.Save(append, ToEnum<FilterFormat>(format)),
                message);
}

int32_t bloomline_filter_save_to(const bloomline_filter* filter, int32_t format,
                                 bloomline_sink sink, void* context,
                                 const char** message) {
  if (filter == nullptr) return Report(kNullFilter, message);
  if (sink == nullptr) return Report(Invalid("sink is NULL"), message);
  const auto write = [sink, context](std::string_view piece) {
    return Status(Status::Code{sink(context, piece.data(), piece.size())},
                  "the sink failed");
  };
  const Status status = filter->keys.Save(write, ToEnum<FilterFormat>(format));
  return Report(status.ok() ? Status() : status, message);
}

void bloomline_load_options_init(bloomline_load_options* options,
                                 size_t struct_size) {
  InitStruct(options, struct_size);
}

int32_t bloomline_filter_load(const void* bytes, size_t size,
                              const bloomline_load_options* options,
                              bloomline_filter** filter, const char** message) {
  return LoadHandle(options, filter, message,
                    [&](const LoadOptions& read, Filter* made) {
                      if (IsMissing(bytes, size)) return kNullBytes;
                      return Filter::Load(Bytes(bytes, size), read, made);
                    });
}

int32_t bloomline_filter_load_from(bloomline_source source, void* context,
                                   uint64_t size,
                                   const bloomline_load_options* options,
                                   bloomline_filter** filter,
                                   const char** message) {
  const auto fill = [source, context](void* buffer, size_t bytes) {
    return Status(Status::Code{source(context, buffer, bytes)},
                  "the source failed");
  };
  return LoadHandle(options, filter, message,
                    [&](const LoadOptions& read, Filter* made) {
                      if (source == nullptr) return Invalid("source is NULL");
                      return Filter::Load(fill, size, read, made);
                    });
}

int32_t bloomline_filter_open(const void* bytes, size_t size,
                              const bloomline_load_options* options,
                              bloomline_release release, void* context,
                              bloomline_filter** filter, const char** message) {
  return WithOwner(release, context, filter, message, [&](const auto& owner) {
    return LoadHandle(
        options, filter, message, [&](const LoadOptions& read, Filter* made) {
          if (IsMissing(bytes, size)) return kNullBytes;
          return Filter::Open(Bytes(bytes, size), read, made, owner);
        });
  });
}

int32_t bloomline_filter_open_block(const void* block, size_t block_size,
                                    bloomline_release release, void* context,
                                    bloomline_filter** filter,
                                    const char** message) {
  return WithOwner(release, context, filter, message, [&](const auto& owner) {
    return MakeHandle(filter, message, [&](Filter* made) {
      if (IsMissing(block, block_size)) return Invalid("block is NULL");
      return Filter::OpenBlock(Bytes(block, block_size), made, owner);
    });
  });
}

void* bloomline_internal_file_version(const bloomline_filter* filter,
                                      uint64_t file_id) {
  return bloomline::internal::FilterOrigin::VersionOf(filter->keys, file_id);
}
