#ifndef BLOOMLINE_TESTS_REDIS_KEYS_H_
#define BLOOMLINE_TESTS_REDIS_KEYS_H_

#include <string>
#include <string_view>
#include <vector>

#include "bloomline/redis.h"

namespace bloomline::redis::test {

struct Tally {
  size_t absent = 0;
  size_t maybe = 0;
  size_t unknown = 0;
  Status status;
};

class Keys {
 public:
  Keys() = default;
  Keys(size_t first, size_t count) {
    for (size_t i = 0; i < count; ++i) Append(first + i);
  }

  // Never added by any test.
  static Keys Strangers(size_t count) { return {size_t{1} << 40, count}; }

  void Append(size_t number) {
    keys_.push_back("key-" + std::to_string(number));
  }

  // To a filter or a rebuild.
  template <typename Target>
  Status AddTo(Target&& target) const {
    return target.AddBatch(Views().data(), keys_.size());
  }

  Tally Ask(const SharedFilter& filter) const {
    std::vector<Answer> answers(keys_.size());
    Tally tally;
    tally.status =
        filter.QueryBatch(Views().data(), keys_.size(), answers.data());
    for (const Answer answer : answers) {
      tally.absent += answer == Answer::kAbsent;
      tally.maybe += answer == Answer::kMaybe;
      tally.unknown += answer == Answer::kUnknown;
    }
    return tally;
  }

  bool AreAllIn(const SharedFilter& filter) const {
    return Ask(filter).maybe == keys_.size();
  }

 private:
  std::vector<std::string_view> Views() const {
    return {keys_.begin(), keys_.end()};
  }

  std::vector<std::string> keys_;
};

// The keys may be few for the capacity, so this gives a minimum.
inline Status RebuildWith(const SharedFilter& filter, const Keys& keys,
                          const SharedFilterOptions& options = {}) {
  Rebuild rebuild;
  Status status = filter.BeginRebuild(options, &rebuild);
  if (status.ok()) status = keys.AddTo(rebuild);
  return status.ok() ? rebuild.CommitAtLeast(0) : status;
}

}  // namespace bloomline::redis::test

#endif  // BLOOMLINE_TESTS_REDIS_KEYS_H_
