#ifndef BLOOMLINE_TESTS_STRESS_SESSION_H_
#define BLOOMLINE_TESTS_STRESS_SESSION_H_

#include <atomic>
#include <cstdint>
#include <string>

#include "settings.h"

namespace bloomline::stress {

struct Write {
  uint64_t key = 0;
  uint64_t value = 0;  // Zero deletes the key.
};

// Lies in shared memory, so that it survives a kill.
struct Ledger {
  uint64_t operations() const {
    return writes + gets + multi_gets + seeks + scans + moves;
  }

  std::atomic<uint64_t> writes = 0;
  std::atomic<uint64_t> gets = 0;
  std::atomic<uint64_t> multi_gets = 0;
  std::atomic<uint64_t> seeks = 0;
  std::atomic<uint64_t> scans = 0;
  // Seeks and steps of ordinary iterators, each of which is compared.
  std::atomic<uint64_t> moves = 0;
  std::atomic<uint64_t> placeholders = 0;  // That those moves skipped.
  std::atomic<uint64_t> filtered = 0;      // Table reads that a filter saved.
  std::atomic<uint64_t> skipped = 0;  // Tables that a scan filter ruled out.
  std::atomic<uint64_t> ingested = 0;
  std::atomic<uint64_t> time = 0;  // The last timestamp that was written.
  std::atomic<uint64_t> option_changes = 0;
  std::atomic<uint64_t> budgets = 0;
  std::atomic<uint64_t> rewritten_bytes = 0;
  uint64_t reloads = 0;
  std::atomic<uint64_t> kills_in_flush = 0;
  std::atomic<uint64_t> kills_in_compaction = 0;

  // A kill can leave this in one database alone, so it is written again.
  Write last_write;
  std::atomic<bool> is_writing = false;
};

// Opens both databases under new settings, gives them the same operations, and
// compares every read. It throws at a difference, and may kill the process.
void RunSession(const std::string& folder, const Life& life, uint64_t seed,
                uint64_t operations, Ledger* ledger);

// The same for a life with scan filters, which is never killed.
void RunScanSession(const std::string& folder, const Life& life, uint64_t seed,
                    uint64_t operations, Ledger* ledger);

// The same for a life of ordinary iterators, which is never killed either.
void RunSeekSession(const std::string& folder, const Life& life, uint64_t seed,
                    uint64_t operations, Ledger* ledger);

}  // namespace bloomline::stress

#endif  // BLOOMLINE_TESTS_STRESS_SESSION_H_
