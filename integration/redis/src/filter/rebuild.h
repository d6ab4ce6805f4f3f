#ifndef BLOOMLINE_REDIS_FILTER_REBUILD_H_
#define BLOOMLINE_REDIS_FILTER_REBUILD_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "filter/state.h"

namespace bloomline::redis::internal {

// Fills the manifest's next generation, and makes it the active one.
class RebuildState {
 public:
  RebuildState(std::shared_ptr<FilterState> filter, const Generation& next);

  static std::shared_ptr<RebuildState> Resume(
      std::shared_ptr<FilterState> filter, std::string_view id);

  const std::string& id_text() const { return id_text_; }

  void Add(const std::string_view* keys, size_t count);
  void Flush();

  // Refuses too few keys, and returns a warning, as CheckKeyCounts() does.
  std::string Commit(std::optional<uint64_t> min_keys);

  // For a create or reset, which leaves no keys on purpose.
  void CommitEmpty();

  void Abort();

 private:
  // A shard's keys that have not been sent: a few hashes, or else an image.
  struct Unsent {
    std::vector<uint64_t> hashes;
    std::string image;
  };

  void AddHash(uint64_t hash);
  void Send(uint32_t first_shard, uint32_t end_shard);
  const Generation& NextOf(const Manifest& manifest) const;

  const std::shared_ptr<FilterState> filter_;
  const uint64_t id_;
  const std::string id_text_ = FormatId(id_);
  const Shape shape_;
  std::vector<Unsent> unsent_;
  uint64_t keys_given_ = 0;
  bool has_unsent_ = false;
  bool is_emptying_ = false;
  bool is_incomplete_ = false;  // An Add() has failed.
};

}  // namespace bloomline::redis::internal

#endif  // BLOOMLINE_REDIS_FILTER_REBUILD_H_
