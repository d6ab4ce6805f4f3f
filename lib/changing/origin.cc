#include <mutex>
#include <new>

#include "bloomline/filter_origin.h"
#include "changing/body.h"

namespace bloomline::internal {

KnownVersion* FilterOrigin::VersionOf(const Filter& filter,
                                      uint64_t file_id) noexcept {
  if (!filter.body_) return nullptr;
  const std::lock_guard lock(filter.body_->file_versions_mutex);
  try {
    return &filter.body_->file_versions.try_emplace(file_id, 0).first->second;
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

}  // namespace bloomline::internal
