#include "bloomline/files.h"
#include "bloomline/internal/c_structs.h"
#include "bloomline_files.h"
#include "core_call.h"
#include "paths.h"
#include "replace.h"
#include "transfer.h"

namespace bloomline::internal {
namespace {

constexpr Status Invalid(const char* cause) {
  return {Status::Code::kInvalidArgument, cause};
}

KnownVersion* VersionOf(const bloomline_filter* filter, uint64_t file_id) {
  return static_cast<KnownVersion*>(
      bloomline_internal_file_version(filter, file_id));
}

// A caller's struct may end before `force`, or be longer than ours.
Status CopyOptions(const bloomline_save_options* from,
                   bloomline_save_options* to) {
  if (from == nullptr) return Status();
  if (!IsInitialised(*from, offsetof(bloomline_save_options, force))) {
    return kNotInitialised;
  }
  std::memcpy(to, from, std::min<size_t>(sizeof(*to), from->struct_size));
  return from->struct_size > sizeof(*to) ? CheckOptions(*from) : Status();
}

Status SaveLocked(const bloomline_filter* filter, const WriteLock& lock,
                  const bloomline_save_options& options) {
  CoreCall call;
  size_t size = 0;
  const int32_t code = bloomline_filter_save(filter, options.format, nullptr, 0,
                                             &size, &call.message);
  if (code != BLOOMLINE_BUFFER_TOO_SMALL) return call.Result(code);
  const auto save = [&](const Filter::Sink& sink) {
    call.sink = &sink;
    return call.Result(bloomline_filter_save_to(
        filter, options.format, CoreCall::Write, &call, &call.message));
  };
  SaveOptions rules;
  rules.lz4 = options.lz4 != 0;
  rules.force = options.force != 0;
  if (options.min_keys != 0 || options.allow_empty != 0) {
    rules.min_keys = options.min_keys;
  }
  return ReplaceFile(
      lock, rules,
      {size, save, [&] { return KeysHeld(StatsOfHandle(filter)); },
       VersionOf(filter, FileId(lock.path()))});
}

Status Save(const bloomline_filter* filter, const char* path,
            const bloomline_save_options* options) {
  if (filter == nullptr) return Invalid("filter is NULL");
  if (path == nullptr) return Invalid("path is NULL");
  bloomline_save_options chosen = {};
  WriteLock lock;
  Status status = CopyOptions(options, &chosen);
  if (status.ok()) status = lock.Acquire(path);
  return status.ok() ? SaveLocked(filter, lock, chosen) : status;
}

Status Read(const char* path, const bloomline_load_options* options,
            ReadMode mode, bloomline_filter** filter,
            bloomline_save_options* saved_as = nullptr) {
  if (filter == nullptr) return Invalid("filter is NULL");
  *filter = nullptr;
  if (path == nullptr) return Invalid("path is NULL");
  if (options != nullptr && !IsInitialised(*options)) return kNotInitialised;
  const auto chosen = options != nullptr ? *options : bloomline_load_options();
  if (chosen.format != BLOOMLINE_FORMAT_CONTAINER) mode = ReadMode::kLoad;

  FilterHandle made;
  const auto load = [&](const Filter::Source& source, uint64_t size) {
    return LoadHandle(source, size, options, &made);
  };
  using Owner = std::shared_ptr<const void>;
  const auto open = [&](std::string_view bytes, const Owner& owner) {
    CoreCall call;
    bloomline_filter* opened = nullptr;
    const int32_t code = bloomline_filter_open(
        bytes.data(), bytes.size(), options,
        [](void* held) { delete static_cast<Owner*>(held); }, new Owner(owner),
        &opened, &call.message);
    made.reset(opened);
    return call.Result(code);
  };
  const auto known_version = [&](uint64_t file_id) {
    return VersionOf(made.get(), file_id);
  };
  bool lz4 = false;
  const Status status = ReadFile(
      path, mode,
      chosen.max_bytes != 0 ? chosen.max_bytes : kDefaultMaxFilterBytes,
      {load, open, known_version}, &lz4);
  if (!status.ok()) return status;
  *filter = made.release();
  if (saved_as != nullptr) {
    saved_as->format = chosen.format;
    saved_as->lz4 = lz4 ? 1 : 0;
  }
  return Status();
}

Status Update(const char* path, const bloomline_load_options* options,
              bloomline_change change, void* context) {
  if (path == nullptr) return Invalid("path is NULL");
  if (change == nullptr) return Invalid("change is NULL");
  WriteLock lock;
  bloomline_filter* filter = nullptr;
  bloomline_save_options saved_as = {};
  Status status = lock.Acquire(path);
  if (status.ok()) {
    status = Read(path, options, ReadMode::kLoad, &filter, &saved_as);
  }
  if (!status.ok()) return status;
  status = {Status::Code{change(context, &filter)}, "the change failed"};
  const FilterHandle changed(filter);
  return status.ok() ? SaveLocked(changed.get(), lock, saved_as) : status;
}

template <typename Call>
int32_t Report(const char** message, const Call& call) {
  const Status status = WithoutThrowing(call);
  if (message != nullptr) *message = status.message();
  return static_cast<int32_t>(status.code());
}

}  // namespace
}  // namespace bloomline::internal

namespace internal = bloomline::internal;

void bloomline_save_options_init(bloomline_save_options* options,
                                 size_t struct_size) {
  internal::InitStruct(options, struct_size);
}

int32_t bloomline_filter_save_file(const bloomline_filter* filter,
                                   const char* path,
                                   const bloomline_save_options* options,
                                   const char** message) {
  return internal::Report(
      message, [&] { return internal::Save(filter, path, options); });
}

int32_t bloomline_filter_update_file(const char* path,
                                     const bloomline_load_options* options,
                                     bloomline_change change, void* context,
                                     const char** message) {
  return internal::Report(message, [&] {
    return internal::Update(path, options, change, context);
  });
}

int32_t bloomline_filter_open_file(const char* path,
                                   const bloomline_load_options* options,
                                   bloomline_filter** filter,
                                   const char** message) {
  return internal::Report(message, [&] {
    return internal::Read(path, options, internal::ReadMode::kOpen, filter);
  });
}

int32_t bloomline_filter_map_file(const char* path,
                                  const bloomline_load_options* options,
                                  bloomline_filter** filter,
                                  const char** message) {
  return internal::Report(message, [&] {
    return internal::Read(path, options, internal::ReadMode::kMap, filter);
  });
}

int32_t bloomline_filter_load_file(const char* path,
                                   const bloomline_load_options* options,
                                   bloomline_filter** filter,
                                   const char** message) {
  return internal::Report(message, [&] {
    return internal::Read(path, options, internal::ReadMode::kLoad, filter);
  });
}
