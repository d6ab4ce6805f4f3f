#ifndef BLOOMLINE_ROCKSDB_SRC_MEMORY_INDEXED_SET_H_
#define BLOOMLINE_ROCKSDB_SRC_MEMORY_INDEXED_SET_H_

#include <algorithm>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "memory/mutex.h"

namespace bloomline::internal {

inline constexpr uint32_t kNotInSet = UINT32_MAX;

// A set of objects, with removal and random access in constant time. Each
// object keeps its own place in its member `index_in_set_`.
template <typename Member>
class IndexedSet {
 public:
  void Add(Member& member) {
    assert(member.index_in_set_ == kNotInSet);
    members_.push_back(&member);
    member.index_in_set_ = static_cast<uint32_t>(members_.size() - 1);
  }

  // Does nothing if `member` was never added.
  void Remove(Member& member) noexcept {
    if (member.index_in_set_ == kNotInSet) return;
    assert(members_[member.index_in_set_] == &member);
    members_.back()->index_in_set_ = member.index_in_set_;
    members_[member.index_in_set_] = members_.back();
    members_.pop_back();
    member.index_in_set_ = kNotInSet;
    if (members_.size() <= members_.capacity() / 4) members_.shrink_to_fit();
  }

  size_t size() const { return members_.size(); }
  Member& operator[](size_t index) const { return *members_[index]; }

  // `mutex` guards the set. Others get it after every few members, so that none
  // waits for the whole pass. If members are removed meanwhile, a few others
  // may be visited twice.
  template <typename Visit>
  void ForEach(Mutex& mutex, const Visit& visit) const
      BLOOMLINE_REQUIRES(mutex) {
    constexpr size_t kVisitsPerTurn = 256;
    for (size_t left = size(); left > 0; left = std::min(left, size())) {
      for (size_t i = 0; i < kVisitsPerTurn && left > 0; ++i) {
        visit(*members_[--left]);
      }
      mutex.LetWaitersIn();
    }
  }

 private:
  std::vector<Member*> members_;
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_MEMORY_INDEXED_SET_H_
