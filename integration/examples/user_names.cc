// A guard in front of a slow lookup: is this user name taken?
//
// Most names that people try are free. The filter answers "absent" for nearly
// all of those, and only a "maybe" goes on to the database.

#include <cstdio>
#include <set>
#include <string>

#include "bloomline/filter.h"

class UserNames {
 public:
  bloomline::Status Init(uint64_t capacity, double rate) {
    return bloomline::Filter::Create(
        {bloomline::FilterKind::kBlocked, capacity, rate}, &filter_);
  }

  bloomline::Status Register(const std::string& name) {
    // The filter comes first, so that it knows every name in the database.
    const bloomline::Status status = filter_.Add(name);
    if (status.ok()) database_.insert(name);
    return status;
  }

  bool IsTaken(const std::string& name) {
    if (!filter_.MayContain(name)) {
      ++lookups_saved_;
      return false;
    }
    // "Maybe" is no reason to turn a name down: ask the database.
    const bool taken = database_.count(name) > 0;
    if (!taken) ++lookups_wasted_;
    return taken;
  }

  // Of the free names, the share that reached the database. Watch this: it
  // rises when the filter outgrows its capacity.
  double ObservedRate() const {
    return lookups_wasted_ / (lookups_wasted_ + lookups_saved_);
  }

 private:
  bloomline::Filter filter_;
  std::set<std::string> database_;  // Stands for the slow one.
  double lookups_saved_ = 0;
  double lookups_wasted_ = 0;
};

int main() {
  constexpr int kUsers = 100'000;
  constexpr double kRate = 0.01;

  UserNames names;
  bloomline::Status status = names.Init(kUsers, kRate);
  for (int i = 0; status.ok() && i < kUsers; ++i) {
    status = names.Register("user" + std::to_string(i));
  }
  if (!status.ok()) {
    std::fprintf(stderr, "%s\n", status.message());
    return 1;
  }

  int wrong = 0;
  for (int i = 0; i < 10 * kUsers; ++i) {
    if (names.IsTaken("user" + std::to_string(i)) != (i < kUsers)) ++wrong;
  }
  std::printf("%d wrong answers; observed rate %.2f%%, target %.2f%%\n", wrong,
              100 * names.ObservedRate(), 100 * kRate);
  return wrong == 0 && names.ObservedRate() < 1.1 * kRate ? 0 : 1;
}
