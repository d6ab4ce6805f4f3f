#ifndef BLOOMLINE_REDIS_FILTER_MANIFEST_H_
#define BLOOMLINE_REDIS_FILTER_MANIFEST_H_

// The one record that says what a filter consists of. docs/redis-protocol.md
// has its format and the rules for changing it.

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bloomline/redis.h"
#include "filter/shape.h"

namespace bloomline::redis::internal {

// Sixteen lower-case hex digits.
std::string FormatId(uint64_t id);
std::optional<uint64_t> ParseId(std::string_view text);

// A replica that holds every acknowledged write.
struct Heir {
  bool operator==(const Heir& other) const {
    return address == other.address && run_id == other.run_id;
  }

  std::string address;
  std::string run_id;
};

// The primary whose copy of a Redis key is known to be complete.
struct Home {
  bool lost() const { return history.empty(); }
  bool operator==(const Home& other) const {
    return history == other.history && heirs == other.heirs &&
           former == other.former;
  }

  std::string history;  // As in NodeInfo.
  std::vector<Heir> heirs;
  std::string former;  // The history of the primary that this one succeeded.
};

// What a rebuild was asked for.
struct Claim {
  uint64_t id = 0;
  SharedFilterOptions options;
};

// One set of shards, and so one version of the filter's contents.
class Generation {
 public:
  // Every shard starts as lost.
  Generation(const Claim& claim, const Shape& shape)
      : claim_(claim), shape_(shape), homes_(1), home_of_(shape.shards) {}

  uint64_t id() const { return claim_.id; }
  const Claim& claim() const { return claim_; }
  const Shape& shape() const { return shape_; }

  const Home& HomeOf(uint32_t shard) const { return homes_[home_of_[shard]]; }
  void SetHome(uint32_t first_shard, uint32_t count, const Home& home);

 private:
  Claim claim_;
  Shape shape_;
  std::vector<Home> homes_;
  std::vector<uint32_t> home_of_;
};

struct Manifest {
  // Throws kCorruption or kUnsupported.
  static Manifest Parse(std::string text);
  std::string Serialize() const;

  // The manifest must outlast whatever one of its generations would.
  Trust OwnTrust() const {
    return active ? std::max(active->claim().options.trust, claim.options.trust)
                  : claim.options.trust;
  }

  std::string text;  // As Redis holds it.

  uint64_t incarnation = 0;  // Epochs only rise while this stays the same.
  int64_t epoch = 0;
  uint64_t fingerprint = 0;
  Home home;
  Claim claim;  // Of the latest rebuild, which may have ended.

  std::optional<Generation> active;  // Answers queries.
  std::optional<Generation> next;    // Is being filled.
  std::vector<Generation> old;       // May still be read by a stale client.
};

using Snapshot = std::shared_ptr<const Manifest>;

}  // namespace bloomline::redis::internal

#endif  // BLOOMLINE_REDIS_FILTER_MANIFEST_H_
