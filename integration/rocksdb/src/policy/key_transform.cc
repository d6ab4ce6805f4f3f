#include "policy/key_transform.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <utility>

#include "bloomline/hash.h"

namespace bloomline {
namespace internal {
namespace {

void AsciiLowercase(std::string_view key, std::string* normal) {
  normal->append(key);
  for (char& c : *normal) {
    c = static_cast<char>(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
  }
}

bool IsNameCharacter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') ||
         (c >= '0' && c <= '9') || c == '.' || c == '_' || c == '-';
}

class TransformRegistry {
 public:
  static TransformRegistry& Get() {
    static auto* const registry = new TransformRegistry;
    return *registry;
  }

  // Returns the transform that already has the id of `name`, or else null.
  const NamedTransform* Add(const std::string& name, KeyTransform transform) {
    const uint32_t id = TransformId(name);
    const std::lock_guard lock(mutex_);
    const auto [entry, added] =
        by_id_.emplace(id, NamedTransform{name, id, std::move(transform)});
    return added ? nullptr : &entry->second;
  }

  const NamedTransform* Find(std::string_view name) {
    const std::lock_guard lock(mutex_);
    const auto entry = by_id_.find(TransformId(name));
    const bool found = entry != by_id_.end() && entry->second.name == name;
    return found ? &entry->second : nullptr;
  }

 private:
  TransformRegistry() { Add("ascii-lowercase", AsciiLowercase); }

  std::mutex mutex_;
  std::map<uint32_t, NamedTransform> by_id_;
};

}  // namespace

uint64_t NamedTransform::Hash(std::string_view key,
                              std::string* scratch) const {
  scratch->clear();
  apply(key, scratch);
  return bloomline::Hash(*scratch);
}

uint32_t TransformId(std::string_view name) {
  if (name.empty()) return 0;
  return std::max<uint32_t>(static_cast<uint32_t>(Hash(name)), 1);
}

const NamedTransform* FindTransform(std::string_view name) {
  return TransformRegistry::Get().Find(name);
}

}  // namespace internal

rocksdb::Status RegisterKeyTransform(const std::string& name,
                                     KeyTransform transform) {
  const auto refuse = [&name](const std::string& reason) {
    return rocksdb::Status::InvalidArgument("key transform '" + name + "' " +
                                            reason);
  };
  if (name.empty() ||
      !std::all_of(name.begin(), name.end(), internal::IsNameCharacter)) {
    return refuse("needs a name of letters, digits, '.', '_' and '-'");
  }
  // The prefix is reserved. If a later release added a built-in with a user's
  // name, it would probe that user's filters with the wrong function.
  if (name.rfind("bloomline.", 0) == 0) {
    return refuse("starts with 'bloomline.', which is kept for built-in ones");
  }
  if (name == "none") return refuse("is the name for having no transform");
  if (!transform) return refuse("has no function");

  const internal::NamedTransform* rival =
      internal::TransformRegistry::Get().Add(name, std::move(transform));
  if (rival == nullptr) return rocksdb::Status::OK();
  if (rival->name == name) return refuse("is already registered");
  return refuse("has the same hash as '" + rival->name + "': rename it");
}

}  // namespace bloomline
