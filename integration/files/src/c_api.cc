#include "bloomline/files.h"
#include "bloomline/internal/c_structs.h"
#include "bloomline_files.h"
#include "transfer.h"

namespace bloomline::internal {
namespace {

constexpr Status Invalid(const char* cause) {
  return {Status::Code::kInvalidArgument, cause};
}

// Takes the outcome of one call to the core. A callback can give the core only
// a code, so its message is kept here.
struct CoreCall {
  static int32_t Write(void* context, const void* bytes, size_t size) {
    auto* const call = static_cast<CoreCall*>(context);
    return call->Keep((*call->sink)({static_cast<const char*>(bytes), size}));
  }

  static int32_t Read(void* context, void* buffer, size_t size) {
    auto* const call = static_cast<CoreCall*>(context);
    return call->Keep((*call->source)(buffer, size));
  }

  int32_t Keep(Status status) {
    callback_status = status;
    return static_cast<int32_t>(status.code());
  }

  Status Result(int32_t code) const {
    if (!callback_status.ok()) return callback_status;
    return {static_cast<Status::Code>(code), message};
  }

  const Filter::Sink* sink = nullptr;
  const Filter::Source* source = nullptr;
  Status callback_status;
  const char* message = nullptr;
};

Status Save(const bloomline_filter* filter, const char* path,
            const bloomline_save_options* options) {
  if (path == nullptr) return Invalid("path is NULL");
  if (options != nullptr) {
    if (Status status = CheckOptions(*options); !status.ok()) return status;
  }
  const auto chosen = options != nullptr ? *options : bloomline_save_options();

  CoreCall call;
  size_t size = 0;
  const int32_t code = bloomline_filter_save(filter, chosen.format, nullptr, 0,
                                             &size, &call.message);
  if (code != BLOOMLINE_BUFFER_TOO_SMALL) return call.Result(code);
  return WriteFile(path, chosen.lz4 != 0, size, [&](const Filter::Sink& sink) {
    call.sink = &sink;
    return call.Result(bloomline_filter_save_to(
        filter, chosen.format, CoreCall::Write, &call, &call.message));
  });
}

Status Read(const char* path, const bloomline_load_options* options, bool map,
            bloomline_filter** filter) {
  if (filter == nullptr) return Invalid("filter is NULL");
  *filter = nullptr;
  if (path == nullptr) return Invalid("path is NULL");
  if (options != nullptr && !IsInitialised(*options)) return kNotInitialised;
  const auto chosen = options != nullptr ? *options : bloomline_load_options();

  CoreCall call;
  using Owner = std::shared_ptr<const void>;
  const auto open = [&](std::string_view bytes, const Owner& owner) {
    return call.Result(bloomline_filter_open(
        bytes.data(), bytes.size(), options,
        [](void* held) { delete static_cast<Owner*>(held); }, new Owner(owner),
        filter, &call.message));
  };
  const auto load = [&](const Filter::Source& source, uint64_t size) {
    call.source = &source;
    return call.Result(bloomline_filter_load_from(
        CoreCall::Read, &call, size, options, filter, &call.message));
  };
  bool lz4 = false;
  return ReadFile(
      path, chosen.max_bytes != 0 ? chosen.max_bytes : kDefaultMaxFilterBytes,
      map && chosen.format == BLOOMLINE_FORMAT_CONTAINER ? open : Opener(),
      load, &lz4);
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

int32_t bloomline_filter_open_file(const char* path,
                                   const bloomline_load_options* options,
                                   bloomline_filter** filter,
                                   const char** message) {
  return internal::Report(message, [&] {
    return internal::Read(path, options, /*map=*/true, filter);
  });
}

int32_t bloomline_filter_load_file(const char* path,
                                   const bloomline_load_options* options,
                                   bloomline_filter** filter,
                                   const char** message) {
  return internal::Report(message, [&] {
    return internal::Read(path, options, /*map=*/false, filter);
  });
}
