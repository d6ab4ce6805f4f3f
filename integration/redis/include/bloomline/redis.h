#ifndef BLOOMLINE_REDIS_H_
#define BLOOMLINE_REDIS_H_

// Filters that many processes share, in plain Redis or Valkey bitmaps.
//
// Whatever is lost in Redis makes a query answer kUnknown, never kAbsent, until
// the filter is rebuilt from your source of truth. For a rebuild to miss
// nothing, write a key to that source before you add it.

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "bloomline/filter_options.h"

namespace bloomline::redis {

// The outcome of a call. No call throws, and no message holds a key or secret.
class [[nodiscard]] Status {
 public:
  // The numbers are those of the C ABI and never change.
  enum class Code {
    kOk = 0,
    kInvalidArgument = 1,
    kOutOfMemory = 2,
    kLimitExceeded = 3,
    kCorruption = 6,    // The filter's manifest is damaged.
    kUnsupported = 7,   // Written by a newer release.
    kUnavailable = 32,  // Redis is down, slow or refuses. Try again.
    kDenied = 33,       // A wrong password, permission, certificate or secret.
    kNotFound = 34,
    kAlreadyExists = 35,
    kNeedsRebuild = 36,  // Redis may have lost the manifest's latest changes.
    kSuperseded = 37,    // The rebuild has ended, or a later one has begun.
  };

  Status() = default;
  Status(Code code, std::string message, std::string warning = {})
      : code_(code),
        message_(std::move(message)),
        warning_(std::move(warning)) {}

  bool ok() const { return code_ == Code::kOk; }
  Code code() const { return code_; }
  const std::string& message() const { return message_; }

  // Empty, unless CommitAtLeast() or ForceDrop() did what Commit() or Drop()
  // refuses: it halved the keys, or dropped a filter of another secret.
  const std::string& warning() const { return warning_; }

 private:
  Code code_ = Code::kOk;
  std::string message_ = "ok";
  std::string warning_;
};

enum class Answer : uint8_t {
  kAbsent = 0,  // Certainly never added.
  kMaybe = 1,
  kUnknown = 2,  // Redis could not say. Treat it as kMaybe.
};

// Which copies of a shard may answer "absent".
enum class Trust : uint8_t {
  // Only the running primary that it was written to. Adds wait for no replica,
  // and after a failover that primary's share of the keys is unknown.
  kPrimary = 1,
  // Also the replicas that were online at the last rebuild, once promoted. Adds
  // wait for each of them, and fail while one is down. Outside a cluster,
  // answers are then unknown too.
  kReplicas = 2,
};

struct ClientOptions {
  // "host:port" of a server and its replicas, or of any nodes of a cluster.
  // Outside a cluster, answers are unknown and changes fail while one of these
  // is silent and may have been promoted.
  std::vector<std::string> addresses;

  // At least 16 random bytes, the same in every client of a filter. It keys the
  // hash and is never sent. With neither of these, it is $BLOOMLINE_SECRET. The
  // white space at the end of a file or variable does not count.
  std::string secret;
  std::string secret_file;

  // With neither a password nor its file, it is $BLOOMLINE_REDIS_PASSWORD,
  // unless $BLOOMLINE_REDIS is set and has none of `addresses`.
  std::string user;
  std::string password;
  std::string password_file;

  // The server's certificate is always verified: against `ca_file` or else the
  // system's roots, and for `server_name` or else the host that was dialled.
  bool tls = false;
  std::string ca_file;
  std::string server_name;
  std::string cert_file;  // Ours, for a server that asks for one.
  std::string key_file;

  // For each 4,096 keys of an add or query. A call ends at its first time-out.
  std::chrono::milliseconds timeout{1000};

  // A larger filter is not created.
  uint64_t max_bytes = kDefaultMaxFilterBytes;
};

// What is left at zero stays as it is. A new filter needs a capacity, and
// defaults to a rate of 1% and Trust::kPrimary.
struct SharedFilterOptions {
  uint64_t capacity = 0;
  double rate = 0;  // From 1e-9 to 0.9.
  Trust trust = {};
};

struct SharedFilterStats {
  // Of kind kBlocked. The fill, keys and rate come from a sample of 1 MiB.
  FilterStats filter;
  Trust trust = Trust::kPrimary;
  uint32_t shards = 0;
  uint32_t unknown_shards = 0;  // Those that cannot answer now.
  // The fewest that a shard has which are trusted, and could take over now.
  uint32_t replicas = 0;
  bool rebuilding = false;
};

namespace internal {
struct ClientState;
class FilterState;
class RebuildState;
}  // namespace internal

// Collects a filter's next contents, while adds and queries go on. It needs up
// to the filter's size in memory. One thread may use it at a time.
class Rebuild {
 public:
  // Lets other processes take part, through SharedFilter::ResumeRebuild().
  const std::string& id() const noexcept;

  // Sends nothing yet. Once this has failed, so do Flush() and Commit().
  Status AddBatch(const std::string_view* keys, size_t count) noexcept;

  // Sends the keys so far. After a failure they are kept for the next try.
  Status Flush() noexcept;

  // Flushes, and switches every client to the new contents. Call it only when
  // the whole source has been added, and every other process has flushed. It
  // is safe to repeat.
  //
  // A source can be cut short unnoticed. So with under half as many distinct
  // keys as it replaces, this gives kLimitExceeded, and the rebuild stays open.
  // If the filter is new or was lost, its capacity stands in for those keys.
  Status Commit() noexcept;

  // The same, but it refuses only fewer than `min_keys`. Keys that came through
  // other handles are estimated, as in SharedFilterStats, so leave a margin.
  Status CommitAtLeast(uint64_t min_keys) noexcept;

  // Frees the new contents. Without this or Commit(), the next rebuild does.
  Status Abort() noexcept;

 private:
  friend class SharedFilter;

  std::shared_ptr<internal::RebuildState> state_;
};

// A named filter. Copies share their state, and any number of threads may use
// them. Keep one for as long as you can: it caches where the shards are.
class SharedFilter {
 public:
  // Makes an empty filter, or gives kAlreadyExists. If the name is taken but
  // has no contents, as after an unfinished Create() or the loss of its
  // manifest, kNeedsRebuild.
  Status Create(const SharedFilterOptions& options) const noexcept;

  // Once this returns OK, no client answers kAbsent for these keys. After a
  // failure some of them may be in; adding again does no harm.
  Status Add(std::string_view key) const noexcept { return AddBatch(&key, 1); }
  Status AddBatch(const std::string_view* keys, size_t count) const noexcept;

  // QueryBatch() sets every answer. It returns OK if none is kUnknown, and
  // otherwise one cause.
  Answer Query(std::string_view key) const noexcept;
  Status QueryBatch(const std::string_view* keys, size_t count,
                    Answer* answers) const noexcept;

  // Starts new contents, and ends any rebuild in progress. Read the source of
  // truth only after this returns: an earlier dump lacks the keys added since.
  // A filter that did not exist answers kUnknown until the commit.
  Status BeginRebuild(const SharedFilterOptions& options,
                      Rebuild* rebuild) const noexcept;
  Status ResumeRebuild(std::string_view id, Rebuild* rebuild) const noexcept;

  // Ends and frees the rebuild in progress, if there is one, whoever began it.
  // It works when Redis is at its maxmemory.
  Status AbortRebuild() const noexcept;

  // Forgets the keys added before the call.
  Status Reset() const noexcept;

  // Deletes the filter. Gives kDenied if it was made with another secret.
  Status Drop() const noexcept;

  // The same, whatever the secret: for a filter whose secret is lost.
  Status ForceDrop() const noexcept;

  Status Stats(SharedFilterStats* stats) const noexcept;

 private:
  friend class Client;

  std::shared_ptr<internal::FilterState> state_;
};

// Connections to one server or cluster, opened as they are needed. Copies share
// them, and any number of threads may use them. A child process opens its own,
// provided that no call was running at the fork.
class Client {
 public:
  // Checks the options and reads the TLS files, without reaching Redis.
  static Status Create(const ClientOptions& options, Client* client) noexcept;

  // OK if a node answers; outside a cluster, if exactly one primary does.
  Status Ping() const noexcept;

  // The names of the filters, whatever their secrets, in byte order. It scans
  // every primary, and can miss a filter whose manifest is migrating.
  Status List(std::vector<std::string>* names) const noexcept;

  // The filter need not exist yet, and may outlive the client. A name has 1 to
  // 100 ASCII letters, digits, '-', '_' and '.', and does not start with '.'.
  Status Open(std::string_view name, SharedFilter* filter) const noexcept;

 private:
  std::shared_ptr<internal::ClientState> state_;
};

}  // namespace bloomline::redis

#endif  // BLOOMLINE_REDIS_H_
