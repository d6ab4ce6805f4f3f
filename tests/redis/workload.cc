#include "redis/workload.h"

#include <random>

namespace bloomline::redis::test {

using namespace std::chrono_literals;

// So large and exact that a lost key is all but certain to read as absent.
constexpr uint64_t kCapacity = 400'000;
constexpr double kRate = 0.001;

Workload::Workload(const ClientOptions& options, Trust trust)
    : options_(options), trust_(trust), idle_(Open(options)) {
  REQUIRE_OK(idle_.Create({kCapacity, kRate, trust}));
  ClientOptions impatient = options;
  impatient.timeout = 500ms;
  for (unsigned i = 0; i < 2; ++i) {
    threads_.emplace_back(&Workload::Write, this, Open(impatient));
    threads_.emplace_back(&Workload::Read, this, Open(impatient), i);
  }
}

Workload::~Workload() {
  stopping_ = true;
  for (std::thread& thread : threads_) thread.join();
}

void Workload::Write(const SharedFilter& filter) {
  for (size_t turn = 0; !stopping_; ++turn) {
    const size_t count = turn % 4 == 0 ? 8 : 1;
    const size_t first = source_.fetch_add(count);
    if (Keys(first, count).AddTo(filter).ok()) {
      const std::lock_guard lock(mutex_);
      for (size_t i = 0; i < count; ++i) acknowledged_.push_back(first + i);
    }
    std::this_thread::sleep_for(1ms);
  }
}

void Workload::Read(const SharedFilter& filter, unsigned seed) {
  for (std::mt19937 random(seed); !stopping_;
       std::this_thread::sleep_for(2ms)) {
    Keys keys;
    {
      const std::lock_guard lock(mutex_);
      const size_t size = acknowledged_.size();
      for (size_t i = 0; i < std::min<size_t>(size, 16); ++i) {
        keys.Append(acknowledged_[size - 1 - i]);
        keys.Append(acknowledged_[random() % size]);
      }
    }
    lost_ += keys.Ask(filter).absent;
  }
}

size_t Workload::CountAcknowledged() {
  const std::lock_guard lock(mutex_);
  return acknowledged_.size();
}

void Workload::AwaitAcknowledged() {
  const size_t goal = CountAcknowledged() + 300;
  REQUIRE(Eventually([&] { return CountAcknowledged() >= goal; }));
}

void Workload::AwaitTried() {
  const size_t goal = source_ + 100;
  REQUIRE(Eventually([&] { return source_ >= goal; }));
}

Status Workload::TryRebuild(const SharedFilter& filter) {
  Rebuild rebuild;
  Status status = filter.BeginRebuild(
      {kCapacity + rebuilds_++ % 3 * 150'000, kRate, trust_}, &rebuild);
  if (!status.ok()) return status;
  const Keys source(0, source_);
  std::this_thread::sleep_for(20ms);  // For adds that the source lacks.
  status = source.AddTo(rebuild);
  return status.ok() ? rebuild.CommitAtLeast(1) : status;
}

Tally Workload::CheckNothingIsLost() {
  Keys keys;
  {
    const std::lock_guard lock(mutex_);
    for (const size_t number : acknowledged_) keys.Append(number);
  }
  REQUIRE(keys.Ask(idle_).absent == 0);
  Tally tally = keys.Ask(Open(options_));
  REQUIRE(tally.absent == 0);
  REQUIRE(lost_ == 0);
  return tally;
}

void Workload::CheckIsUseful() {
  AwaitAcknowledged();
  Tally tally;
  Eventually([&] { return (tally = CheckNothingIsLost()).unknown == 0; });
  REQUIRE_OK(tally.status);
  REQUIRE(Keys::Strangers(2000).Ask(Open(options_)).absent > 1980);
}

void Workload::CheckRebuildRestores() {
  CheckNothingIsLost();
  Status status;
  Eventually([&] { return (status = TryRebuild(Open(options_))).ok(); });
  REQUIRE_OK(status);
  CheckIsUseful();
}

}  // namespace bloomline::redis::test
