#ifndef BLOOMLINE_ROCKSDB_SRC_MEMORY_ROSTER_H_
#define BLOOMLINE_ROCKSDB_SRC_MEMORY_ROSTER_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <mutex>

#include "memory/fair_mutex.h"

namespace bloomline::internal {

// A set of objects, with removal and random access in constant time. Each
// object keeps its own place in its member `roster_index_`.
template <typename Member>
class Roster {
 public:
  static constexpr uint32_t kAbsent = UINT32_MAX;

  void Add(Member& member) {
    members_.push_back(&member);
    member.roster_index_ = static_cast<uint32_t>(members_.size() - 1);
  }

  // Does nothing if `member` was never added.
  void Remove(Member& member) noexcept {
    if (member.roster_index_ == kAbsent) return;
    members_.back()->roster_index_ = member.roster_index_;
    members_[member.roster_index_] = members_.back();
    members_.pop_back();
    member.roster_index_ = kAbsent;
  }

  size_t size() const { return members_.size(); }
  Member& operator[](size_t index) const { return *members_[index]; }

  // Holds `mutex`, which guards the roster, but lets others in after every few
  // members, so that none waits for the whole pass. If members are removed
  // meanwhile, a few others may be visited twice.
  template <typename Visit>
  void ForEach(FairMutex& mutex, const Visit& visit) const {
    constexpr size_t kVisitsPerTurn = 256;
    const std::lock_guard lock(mutex);
    for (size_t left = size(); left > 0; left = std::min(left, size())) {
      for (size_t i = 0; i < kVisitsPerTurn && left > 0; ++i) {
        visit(*members_[--left]);
      }
      mutex.LetWaitersIn();
    }
  }

 private:
  // Unlike a vector, it has little spare room, and gives memory back.
  std::deque<Member*> members_;
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_MEMORY_ROSTER_H_
