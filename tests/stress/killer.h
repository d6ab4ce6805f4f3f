#ifndef BLOOMLINE_TESTS_STRESS_KILLER_H_
#define BLOOMLINE_TESTS_STRESS_KILLER_H_

#include <rocksdb/listener.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "session.h"

namespace bloomline::stress {

// Sends this process SIGKILL in the midst of a flush or of a compaction: while
// a table is written, or before the manifest names it.
class Killer : public rocksdb::EventListener {
 public:
  Killer(Random& random, Ledger* ledger)
      : in_flush_(random.OneIn(2)),
        kills_(in_flush_ ? &ledger->kills_in_flush
                         : &ledger->kills_in_compaction),
        tables_left_(static_cast<int>(random.Below(6))),
        delay_(random.Below(3000)) {}

  void OnTableFileCreationStarted(
      const rocksdb::TableFileCreationBriefInfo& table) override {
    if (!IsOfOurKind(table) || tables_left_-- != 0) return;
    std::thread([this] {
      std::this_thread::sleep_for(delay_);
      Kill();
    }).detach();
  }

  void OnTableFileCreated(
      const rocksdb::TableFileCreationInfo& table) override {
    if (IsOfOurKind(table) && tables_left_ < 0) Kill();
  }

 private:
  bool IsOfOurKind(const rocksdb::TableFileCreationBriefInfo& table) const {
    return table.reason ==
           (in_flush_ ? rocksdb::TableFileCreationReason::kFlush
                      : rocksdb::TableFileCreationReason::kCompaction);
  }

  void Kill() {
    if (!has_struck_.exchange(true)) ++*kills_;
    kill(getpid(), SIGKILL);
  }

  const bool in_flush_;
  std::atomic<uint64_t>* const kills_;
  std::atomic<int> tables_left_;
  const std::chrono::microseconds delay_;
  std::atomic<bool> has_struck_ = false;
};

}  // namespace bloomline::stress

#endif  // BLOOMLINE_TESTS_STRESS_KILLER_H_
