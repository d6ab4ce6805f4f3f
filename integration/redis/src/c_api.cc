#include "bloomline/internal/c_structs.h"
#include "bloomline_redis.h"
#include "failure.h"

namespace redis = bloomline::redis;

struct bloomline_redis_client {
  redis::Client value;
};
struct bloomline_redis_filter {
  redis::SharedFilter value;
};
struct bloomline_redis_rebuild {
  redis::Rebuild value;
  bool has_refused_keys = false;
};

namespace {

using bloomline::internal::InitStruct;
using redis::Answer;
using redis::Status;
using redis::Trust;
using redis::internal::Code;
using redis::internal::Failure;

static_assert(Code{BLOOMLINE_REDIS_UNAVAILABLE} == Code::kUnavailable);
static_assert(Code{BLOOMLINE_REDIS_DENIED} == Code::kDenied);
static_assert(Code{BLOOMLINE_REDIS_NOT_FOUND} == Code::kNotFound);
static_assert(Code{BLOOMLINE_REDIS_ALREADY_EXISTS} == Code::kAlreadyExists);
static_assert(Code{BLOOMLINE_REDIS_NEEDS_REBUILD} == Code::kNeedsRebuild);
static_assert(Code{BLOOMLINE_REDIS_SUPERSEDED} == Code::kSuperseded);
static_assert(Answer{BLOOMLINE_REDIS_ABSENT} == Answer::kAbsent);
static_assert(Answer{BLOOMLINE_REDIS_MAYBE} == Answer::kMaybe);
static_assert(Answer{BLOOMLINE_REDIS_UNKNOWN} == Answer::kUnknown);
static_assert(Trust{BLOOMLINE_REDIS_TRUST_PRIMARY} == Trust::kPrimary);
static_assert(Trust{BLOOMLINE_REDIS_TRUST_REPLICAS} == Trust::kReplicas);

Status& LastStatus() {
  thread_local Status last;
  return last;
}

// `call` returns a Status, or throws one.
template <typename Call>
int32_t Report(const char** message, const Call& call) {
  Status returned;
  Status thrown = redis::internal::Attempt([&] { returned = call(); });
  const Status& last = LastStatus() =
      std::move(thrown.ok() ? returned : thrown);
  if (message != nullptr) *message = last.message().c_str();
  return static_cast<int32_t>(last.code());
}

template <typename Pointee>
Pointee* Given(Pointee* pointer, const char* name) {
  if (pointer != nullptr) return pointer;
  throw Failure(Code::kInvalidArgument, std::string(name) + " is NULL");
}

template <typename Options>
const Options& Checked(const Options* options) {
  const bloomline::Status status =
      bloomline::internal::CheckOptions(*Given(options, "options"));
  if (status.ok()) return *options;
  throw Failure(static_cast<Code>(status.code()), status.message());
}

template <typename Handle, typename Make>
int32_t MakeHandle(Handle** handle, const char** message, const Make& make) {
  return Report(message, [&] {
    *Given(handle, "the new handle's place") = nullptr;
    auto made = std::make_unique<Handle>();
    Status status = make(made.get());
    if (status.ok()) *handle = made.release();
    return status;
  });
}

std::string Text(const char* text) { return text != nullptr ? text : ""; }

std::vector<std::string_view> Views(const char* const* keys,
                                    const size_t* sizes, size_t count) {
  std::vector<std::string_view> views;
  for (size_t i = 0; i < count; ++i) {
    const size_t size = Given(sizes, "key_sizes")[i];
    views.emplace_back(size == 0 ? "" : Given(Given(keys, "keys")[i], "a key"),
                       size);
  }
  return views;
}

redis::ClientOptions Read(const bloomline_redis_client_options& from) {
  redis::ClientOptions to;
  for (uint64_t i = 0; i < from.address_count; ++i) {
    to.addresses.push_back(Text(Given(from.addresses, "addresses")[i]));
  }
  to.secret = Text(from.secret);
  to.secret_file = Text(from.secret_file);
  to.user = Text(from.user);
  to.password = Text(from.password);
  to.password_file = Text(from.password_file);
  to.tls = from.tls != 0;
  to.ca_file = Text(from.ca_file);
  to.server_name = Text(from.server_name);
  to.cert_file = Text(from.cert_file);
  to.key_file = Text(from.key_file);
  if (from.timeout_ms != 0)
    to.timeout = std::chrono::milliseconds(from.timeout_ms);
  if (from.max_bytes != 0) to.max_bytes = from.max_bytes;
  return to;
}

redis::SharedFilterOptions Read(const bloomline_redis_filter_options* options) {
  if (options == nullptr) return {};
  if (Checked(options).reserved != 0) {
    throw Failure(Code::kUnsupported,
                  bloomline::internal::kNewerOption.message());
  }
  // A number outside the enum's byte must not wrap around to a valid one.
  return {options->capacity, options->rate,
          static_cast<Trust>(std::min<uint32_t>(options->trust, UINT8_MAX))};
}

const redis::SharedFilter& FilterOf(const bloomline_redis_filter* filter) {
  return Given(filter, "filter")->value;
}

// A caller who ignored a refused batch must still lose no key.
redis::Rebuild& WholeRebuildOf(bloomline_redis_rebuild* rebuild) {
  if (!Given(rebuild, "rebuild")->has_refused_keys) return rebuild->value;
  throw Failure(Code::kInvalidArgument,
                "this rebuild refused a batch and lacks its keys; abort it");
}

}  // namespace

const char* bloomline_redis_warning() { return LastStatus().warning().c_str(); }

void bloomline_redis_client_options_init(
    bloomline_redis_client_options* options, size_t struct_size) {
  InitStruct(options, struct_size);
}

int32_t bloomline_redis_client_create(
    const bloomline_redis_client_options* options,
    bloomline_redis_client** client, const char** message) {
  return MakeHandle(client, message, [&](bloomline_redis_client* made) {
    return redis::Client::Create(Read(Checked(options)), &made->value);
  });
}

void bloomline_redis_client_destroy(bloomline_redis_client* client) {
  delete client;
}

int32_t bloomline_redis_client_ping(const bloomline_redis_client* client,
                                    const char** message) {
  return Report(message, [&] { return Given(client, "client")->value.Ping(); });
}

int32_t bloomline_redis_client_list(const bloomline_redis_client* client,
                                    void (*visit)(void*, const char*),
                                    void* context, const char** message) {
  return Report(message, [&] {
    Given(visit, "visit");
    std::vector<std::string> names;
    Status status = Given(client, "client")->value.List(&names);
    for (const std::string& name : names) visit(context, name.c_str());
    return status;
  });
}

int32_t bloomline_redis_client_open(const bloomline_redis_client* client,
                                    const char* name,
                                    bloomline_redis_filter** filter,
                                    const char** message) {
  return MakeHandle(filter, message, [&](bloomline_redis_filter* made) {
    return Given(client, "client")->value.Open(Text(name), &made->value);
  });
}

void bloomline_redis_filter_close(bloomline_redis_filter* filter) {
  delete filter;
}

void bloomline_redis_filter_options_init(
    bloomline_redis_filter_options* options, size_t struct_size) {
  InitStruct(options, struct_size);
}

int32_t bloomline_redis_filter_create(
    const bloomline_redis_filter* filter,
    const bloomline_redis_filter_options* options, const char** message) {
  return Report(message,
                [&] { return FilterOf(filter).Create(Read(options)); });
}

int32_t bloomline_redis_filter_add_batch(const bloomline_redis_filter* filter,
                                         const char* const* keys,
                                         const size_t* key_sizes, size_t count,
                                         const char** message) {
  return Report(message, [&] {
    return FilterOf(filter).AddBatch(Views(keys, key_sizes, count).data(),
                                     count);
  });
}

int32_t bloomline_redis_filter_query_batch(const bloomline_redis_filter* filter,
                                           const char* const* keys,
                                           const size_t* key_sizes,
                                           size_t count, uint8_t* answers,
                                           const char** message) {
  return Report(message, [&] {
    if (count > 0) {
      std::fill_n(Given(answers, "answers"), count, BLOOMLINE_REDIS_UNKNOWN);
    }
    return FilterOf(filter).QueryBatch(Views(keys, key_sizes, count).data(),
                                       count,
                                       reinterpret_cast<Answer*>(answers));
  });
}

int32_t bloomline_redis_filter_reset(const bloomline_redis_filter* filter,
                                     const char** message) {
  return Report(message, [&] { return FilterOf(filter).Reset(); });
}

int32_t bloomline_redis_filter_drop(const bloomline_redis_filter* filter,
                                    const char** message) {
  return Report(message, [&] { return FilterOf(filter).Drop(); });
}

int32_t bloomline_redis_filter_force_drop(const bloomline_redis_filter* filter,
                                          const char** message) {
  return Report(message, [&] { return FilterOf(filter).ForceDrop(); });
}

void bloomline_redis_filter_stats_init(bloomline_redis_filter_stats* stats,
                                       size_t struct_size) {
  InitStruct(stats, struct_size);
}

int32_t bloomline_redis_filter_get_stats(const bloomline_redis_filter* filter,
                                         bloomline_redis_filter_stats* stats,
                                         const char** message) {
  return Report(message, [&] {
    if (!bloomline::internal::IsInitialised(*Given(stats, "stats"))) {
      return Status(Code::kInvalidArgument,
                    "stats needs its init call, with its size");
    }
    redis::SharedFilterStats from;
    Status status = FilterOf(filter).Stats(&from);
    if (!status.ok()) return status;
    stats->bytes = from.filter.bytes;
    stats->capacity = from.filter.capacity;
    stats->target_rate = from.filter.target_rate;
    stats->fill = from.filter.fill;
    stats->estimated_keys = from.filter.estimated_keys;
    stats->rate = from.filter.rate;
    stats->probes = from.filter.probes;
    stats->trust = static_cast<int32_t>(from.trust);
    stats->shards = from.shards;
    stats->unknown_shards = from.unknown_shards;
    stats->replicas = from.replicas;
    stats->saturated = from.filter.saturated;
    stats->rebuilding = from.rebuilding;
    return status;
  });
}

int32_t bloomline_redis_filter_begin_rebuild(
    const bloomline_redis_filter* filter,
    const bloomline_redis_filter_options* options,
    bloomline_redis_rebuild** rebuild, const char** message) {
  return MakeHandle(rebuild, message, [&](bloomline_redis_rebuild* made) {
    return FilterOf(filter).BeginRebuild(Read(options), &made->value);
  });
}

void bloomline_redis_rebuild_destroy(bloomline_redis_rebuild* rebuild) {
  delete rebuild;
}

const char* bloomline_redis_rebuild_id(const bloomline_redis_rebuild* rebuild) {
  return rebuild != nullptr ? rebuild->value.id().c_str() : "";
}

int32_t bloomline_redis_filter_resume_rebuild(
    const bloomline_redis_filter* filter, const char* id,
    bloomline_redis_rebuild** rebuild, const char** message) {
  return MakeHandle(rebuild, message, [&](bloomline_redis_rebuild* made) {
    return FilterOf(filter).ResumeRebuild(Text(id), &made->value);
  });
}

int32_t bloomline_redis_rebuild_add_batch(bloomline_redis_rebuild* rebuild,
                                          const char* const* keys,
                                          const size_t* key_sizes, size_t count,
                                          const char** message) {
  return Report(message, [&] {
    redis::Rebuild& whole = WholeRebuildOf(rebuild);
    rebuild->has_refused_keys = true;
    const std::vector<std::string_view> views = Views(keys, key_sizes, count);
    rebuild->has_refused_keys = false;
    return whole.AddBatch(views.data(), count);
  });
}

int32_t bloomline_redis_rebuild_flush(bloomline_redis_rebuild* rebuild,
                                      const char** message) {
  return Report(message, [&] { return WholeRebuildOf(rebuild).Flush(); });
}

int32_t bloomline_redis_rebuild_commit(bloomline_redis_rebuild* rebuild,
                                       const char** message) {
  return Report(message, [&] { return WholeRebuildOf(rebuild).Commit(); });
}

int32_t bloomline_redis_rebuild_commit_at_least(
    bloomline_redis_rebuild* rebuild, uint64_t min_keys, const char** message) {
  return Report(
      message, [&] { return WholeRebuildOf(rebuild).CommitAtLeast(min_keys); });
}

int32_t bloomline_redis_filter_abort_rebuild(
    const bloomline_redis_filter* filter, const char** message) {
  return Report(message, [&] { return FilterOf(filter).AbortRebuild(); });
}

int32_t bloomline_redis_rebuild_abort(bloomline_redis_rebuild* rebuild,
                                      const char** message) {
  return Report(message,
                [&] { return Given(rebuild, "rebuild")->value.Abort(); });
}
