#ifndef BLOOMLINE_ROCKSDB_SRC_BUDGET_WEAK_MAP_H_
#define BLOOMLINE_ROCKSDB_SRC_BUDGET_WEAK_MAP_H_

#include <iterator>
#include <map>
#include <memory>
#include <vector>

namespace bloomline::internal {

// Finds objects by key without keeping them alive. Not thread-safe.
template <typename Key, typename Value>
class WeakMap {
 public:
  std::shared_ptr<Value> Find(const Key& key) const {
    const auto found = values_.find(key);
    return found != values_.end() ? found->second.lock() : nullptr;
  }

  // `make` returns a std::shared_ptr<Value>.
  template <typename Make>
  std::shared_ptr<Value> FindOrMake(const Key& key, const Make& make) {
    if (std::shared_ptr<Value> value = Find(key)) return value;
    for (auto it = values_.begin(); it != values_.end();) {
      it = it->second.expired() ? values_.erase(it) : std::next(it);
    }
    std::shared_ptr<Value> made = make();
    values_[key] = made;
    return made;
  }

  std::vector<std::shared_ptr<Value>> Values() const {
    std::vector<std::shared_ptr<Value>> values;
    values.reserve(values_.size());
    for (const auto& entry : values_) {
      if (auto value = entry.second.lock()) values.push_back(std::move(value));
    }
    return values;
  }

 private:
  std::map<Key, std::weak_ptr<Value>> values_;
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_BUDGET_WEAK_MAP_H_
