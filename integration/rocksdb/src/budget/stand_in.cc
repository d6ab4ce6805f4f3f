#include "budget/stand_in.h"

#include <algorithm>
#include <utility>

#include "budget/open_table.h"
#include "policy/bits_reader.h"

namespace bloomline::internal {
namespace {

thread_local StandIn* being_parsed = nullptr;

}  // namespace

StandIn::StandIn(OpenTable& table, const rocksdb::Slice& key, Cohort& cohort,
                 const NamedTransform* transform)
    : PooledFilter(cohort), transform_(transform), table_(table) {
  key.ToStringView().copy(key_.data(), key_.size());
}

StandIn* StandIn::TakeBeingParsed() noexcept {
  return std::exchange(being_parsed, nullptr);
}

void StandIn::MakeBlock(const InterceptingCache::Request& request) {
  if (has_block()) return;
  being_parsed = this;
  try {
    // RocksDB makes no reader for an empty block.
    block_ = request.Parse("?");
  } catch (...) {
    being_parsed = nullptr;
    throw;
  }
  has_block_.store(true, std::memory_order_release);
}

void StandIn::Delete() noexcept {
  if (has_block()) {
    ParsedBlock(block_).Delete();
  } else {
    delete this;
  }
}

void StandIn::KeepWhole(std::string_view block) {
  auto whole = std::make_unique<Whole>();
  whole->bytes = block;
  whole->reader.reset(NewBitsReader(whole->bytes, transform_));
  const Whole* none = nullptr;
  if (whole_.compare_exchange_strong(none, whole.get())) {
    table_.Charge(static_cast<int64_t>(whole.release()->bytes.size()));
  }
}

size_t StandIn::whole_bytes() const {
  const Whole* const whole = whole_.load();
  return whole != nullptr ? whole->bytes.size() : 0;
}

__attribute__((noinline)) rocksdb::FilterBitsReader*
StandIn::ReaderWithoutCopy() noexcept {
  if (const Whole* const whole = whole_.load(std::memory_order_acquire)) {
    return whole->reader.get();
  }
  // The first probe asks for the block. A read that failed is tried again
  // seldom enough to add little to the reads that are wasted meanwhile.
  constexpr uint32_t kProbesPerAttempt = 4096;
  if (unanswered_probes_.fetch_add(1, std::memory_order_relaxed) %
          kProbesPerAttempt ==
      0) {
    table_.RequestReload(*this);
  }
  return nullptr;
}

__attribute__((flatten)) bool StandIn::MayMatch(const rocksdb::Slice& key) {
  if (__builtin_expect(is_loaded(), 1)) return ProbeKey(*this, transform_, key);
  FilterBitsReader* const reader = ReaderWithoutCopy();
  return reader == nullptr || reader->MayMatch(key);
}

void StandIn::MayMatch(int count, rocksdb::Slice** keys, bool* answers) {
  if (is_loaded()) return ProbeKeys(*this, transform_, count, keys, answers);
  if (FilterBitsReader* const reader = ReaderWithoutCopy()) {
    return reader->MayMatch(count, keys, answers);
  }
  std::fill_n(answers, count, true);
}

}  // namespace bloomline::internal
