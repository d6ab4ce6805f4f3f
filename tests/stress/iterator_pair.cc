#include "iterator_pair.h"

#include <rocksdb/perf_context.h>

#include <stdexcept>

#include "databases.h"
#include "seek_keys.h"

namespace bloomline::stress {
namespace {

std::string Hex(const rocksdb::Slice& bytes) {
  return "0x" + bytes.ToString(true);
}

std::string Describe(const rocksdb::Iterator& row) {
  if (!row.status().ok()) return row.status().ToString();
  return row.Valid() ? Hex(row.key()) + "=" + row.value().ToString() : "no row";
}

}  // namespace

IteratorPair::IteratorPair(const char* kind, Source subject, Source reference,
                           rocksdb::ReadOptions options, const Life& life,
                           Random& random, Ledger* ledger)
    : kind_(kind),
      life_(life),
      random_(random),
      ledger_(ledger),
      options_(std::move(options)),
      writes_seen_(ledger->writes) {
  if (!options_.tailing) {
    if (random.OneIn(4)) options_.iterate_lower_bound = &lower_bound_;
    if (random.OneIn(2)) options_.iterate_upper_bound = &upper_bound_;
  }
  ChooseBounds();
  options_.snapshot = subject.snapshot;
  found_.reset(subject.db->NewIterator(options_));
  rocksdb::ReadOptions plain = options_;
  plain.snapshot = reference.snapshot;
  plain.tailing = false;
  expected_.reset(reference.db->NewIterator(plain));
}

void IteratorPair::Scan() {
  const bool may_go_back = !options_.tailing;
  bool backwards = may_go_back && random_.OneIn(5);
  if (moves_.empty() || !expected_->Valid() || !random_.OneIn(8)) {
    target_ = SeekTarget(life_, random_);
    if (!random_.OneIn(8)) ChooseBounds();
    moves_.clear();
    if (random_.OneIn(16)) {
      MoveBoth(backwards ? kSeekToLast : kSeekToFirst);
    } else {
      MoveBoth(backwards ? kSeekForPrev : kSeek);
    }
  }
  const bool turns = may_go_back && random_.OneIn(4);
  for (uint64_t steps = random_.Below(random_.Of({2, 4, 12, 12, 100}));
       steps > 0 && expected_->Valid(); --steps) {
    if (turns && random_.OneIn(4)) backwards = !backwards;
    MoveBoth(backwards ? kPrev : kNext);
  }
}

void IteratorPair::Refresh() {
  CheckPinnedKeys();
  Check(found_->Refresh());
  Check(expected_->Refresh());
  moves_.clear();
  writes_seen_ = ledger_->writes;
}

void IteratorPair::CheckPinnedKeys() {
  for (const auto& [pinned, copy] : pinned_keys_) {
    if (pinned != copy) Fail("the pinned key " + Hex(copy) + " has changed");
  }
  pinned_keys_.clear();
}

// Around the target: one of its prefixes, or as far as any other key.
void IteratorPair::ChooseBounds() {
  if (!options_.iterate_lower_bound && !options_.iterate_upper_bound) return;
  if (random_.OneIn(4)) {
    lower_ = target_;
    upper_ = SeekTarget(life_, random_);
  } else {
    lower_ = target_.substr(0, 1 + random_.Below(target_.size() + 1));
    upper_ = lower_;
    if (upper_.empty() || upper_.back() == '\xff') {
      upper_.push_back('\xff');
    } else {
      ++upper_.back();
    }
  }
  if (upper_ < lower_) upper_.swap(lower_);
  lower_bound_ = lower_;
  upper_bound_ = upper_;
}

void IteratorPair::MoveBoth(Move move) {
  moves_.push_back(move);
  const uint64_t& skipped =
      rocksdb::get_perf_context()->internal_recent_skipped_count;
  const uint64_t at_first = skipped;
  Make(move, *found_);
  const uint64_t ours = skipped - at_first;
  Make(move, *expected_);
  const uint64_t theirs = skipped - at_first - ours;
  // An older view also skips real rows, and each database keeps other ones.
  if (ours > theirs && !options_.snapshot && writes_seen_ == ledger_->writes) {
    ledger_->placeholders += ours - theirs;
  }
  ++ledger_->moves;

  if (!AreAlike()) {
    Fail("gave '" + Describe(*found_) + "', not '" + Describe(*expected_) +
         "'");
  }
  if (!found_->Valid()) {
    if (options_.max_skippable_internal_keys == 0) Check(found_->status());
  } else if (options_.pin_data && !options_.tailing && move <= kSeekToLast) {
    std::string is_pinned;
    Check(found_->GetProperty("rocksdb.iterator.is-key-pinned", &is_pinned));
    if (is_pinned == "1") {
      pinned_keys_.emplace_back(found_->key(), found_->key().ToString());
    }
  }
}

void IteratorPair::Make(Move move, rocksdb::Iterator& row) const {
  switch (move) {
    case kSeek:
      return row.Seek(target_);
    case kSeekForPrev:
      return row.SeekForPrev(target_);
    case kSeekToFirst:
      return row.SeekToFirst();
    case kSeekToLast:
      return row.SeekToLast();
    case kNext:
      return row.Next();
    case kPrev:
      return row.Prev();
  }
}

bool IteratorPair::AreAlike() const {
  if (found_->Valid() != expected_->Valid()) return false;
  if (!found_->Valid()) return found_->status() == expected_->status();
  return found_->key() == expected_->key() &&
         found_->value() == expected_->value() &&
         (!life_.has_wide_columns || found_->columns() == expected_->columns());
}

void IteratorPair::Fail(const std::string& what) const {
  constexpr const char* kNames[] = {"Seek",       "SeekForPrev", "SeekToFirst",
                                    "SeekToLast", "Next",        "Prev"};
  std::string text = "DIFFERENCE:";
  for (const Move move : moves_) text += std::string(" ") + kNames[move];
  text += std::string(" of ") + kind_ + " with the target " + Hex(target_);
  if (options_.iterate_lower_bound) text += ", from " + Hex(lower_);
  if (options_.iterate_upper_bound) text += ", below " + Hex(upper_);
  throw std::runtime_error(text + ": " + what);
}

}  // namespace bloomline::stress
