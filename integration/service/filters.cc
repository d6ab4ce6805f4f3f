#include "filters.h"

namespace bloomline::service {

using Clock = std::chrono::steady_clock;

redis::Status Filters::Open(const std::string& name,
                            std::shared_ptr<ServedFilter>* served) {
  constexpr size_t kMaxKept = 1000;
  const std::lock_guard lock(mutex_);
  if (const auto found = kept_.find(name); found != kept_.end()) {
    *served = found->second;
    (*served)->last_used = Clock::now();
    return {};
  }
  *served = std::make_shared<ServedFilter>();
  (*served)->name = name;
  (*served)->last_used = Clock::now();
  redis::Status status = client_.Open(name, &(*served)->filter);
  if (status.ok() && kept_.size() < kMaxKept) kept_[name] = *served;
  return status;
}

bool Filters::Forget(const ServedFilter& served) {
  // Shorter than the alert waits, so that dropping an unused filter is quiet.
  constexpr std::chrono::minutes kMissedFor{3};
  const std::lock_guard lock(mutex_);
  if (served.has_existed && Clock::now() < served.last_used + kMissedFor) {
    return false;
  }
  kept_.erase(served.name);
  return true;
}

std::vector<std::shared_ptr<ServedFilter>> Filters::Kept() const {
  const std::lock_guard lock(mutex_);
  std::vector<std::shared_ptr<ServedFilter>> kept;
  kept.reserve(kept_.size());
  for (const auto& [name, served] : kept_) kept.push_back(served);
  return kept;
}

}  // namespace bloomline::service
