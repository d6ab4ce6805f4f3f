#ifndef BLOOMLINE_TESTS_LIB_CODE_PATH_H_
#define BLOOMLINE_TESTS_LIB_CODE_PATH_H_

#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "api/block_plan.h"
#include "api/open_view.h"
#include "hashes.h"

namespace bloomline::test {

using internal::Recipe;

constexpr Recipe BloomRecipe(uint32_t millibits, uint32_t probes) {
  return {Layout::kBloom, {millibits, probes}, {millibits, probes}};
}

// The widths are fingerprint bits in 16.16 fixed point.
constexpr Recipe CompactRecipe(uint32_t min_width, uint32_t max_width,
                               const Recipe& fallback = BloomRecipe(64000,
                                                                    16)) {
  return {Layout::kCompact, {min_width, max_width}, fallback.parameters};
}

// Builds and probes on one instruction set, whichever is the active one.
class CodePath {
 public:
  // All that this CPU can run, best first. The portable one is last.
  static std::vector<CodePath> All() {
    std::vector<CodePath> paths;
    for (internal::IsaId isa : internal::kAllIsas) {
      if (internal::CpuSupports(isa))
        paths.insert(paths.begin(), CodePath(isa));
    }
    return paths;
  }

  std::string name() const { return internal::NameOf(isa_); }

  std::string Build(const Recipe& recipe, const Hashes& hashes,
                    uint32_t key_transform = 0) const {
    internal::HashStore store;
    for (uint64_t hash : hashes) store.Add(hash);
    const internal::BlockPlan plan(store, recipe, layouts());
    std::string block(plan.size(), '\xA5');
    plan.Write(key_transform, reinterpret_cast<uint8_t*>(block.data()));
    return block;
  }

  // One character for each key or hash: '1' for "maybe" and '0' for "absent".
  // Throws if the block does not open, or if single and batch probes disagree.
  template <typename Key>
  std::string Answers(std::string_view block, const std::vector<Key>& keys,
                      uint32_t key_transform = 0) const {
    internal::View view = {};
    const Status status =
        internal::OpenView(block, key_transform, layouts(), &view);
    if (!status.ok()) throw std::runtime_error(status.message());
    const internal::Lookups& lookups = *view.lookups;
    if constexpr (std::is_same_v<Key, uint64_t>) {
      return Answers(view, keys, lookups.hash, lookups.hashes);
    } else {
      return Answers(view, keys, lookups.key, lookups.keys);
    }
  }

 private:
  explicit CodePath(internal::IsaId isa) : isa_(isa) {}

  const internal::LayoutTable& layouts() const {
    return internal::TableFor<internal::LayoutTable>(isa_);
  }

  template <typename Keys, typename Single, typename Batch>
  std::string Answers(const internal::View& view, const Keys& keys,
                      Single single, Batch batch) const {
    const auto batched = std::make_unique<bool[]>(keys.size());
    batch(view, keys.data(), keys.size(), batched.get());
    std::string answers;
    for (size_t i = 0; i < keys.size(); ++i) {
      if (single(view, keys[i]) != batched[i]) {
        throw std::runtime_error(name() + ": single and batch probes disagree");
      }
      answers += batched[i] ? '1' : '0';
    }
    return answers;
  }

  internal::IsaId isa_;
};

}  // namespace bloomline::test

#endif  // BLOOMLINE_TESTS_LIB_CODE_PATH_H_
