#include <utility>

#include "bloomline/filter_holder.h"

namespace bloomline {

Filter FilterHolder::Get() const noexcept {
  Filter shared;
  const std::lock_guard<std::mutex> lock(mutex_);
  shared.body_ = filter_.body_;
  return shared;
}

Filter FilterHolder::Swap(Filter next) noexcept {
  const std::lock_guard<std::mutex> lock(mutex_);
  return std::exchange(filter_, std::move(next));
}

}  // namespace bloomline
