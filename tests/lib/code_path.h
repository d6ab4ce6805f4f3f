#ifndef BLOOMLINE_TESTS_LIB_CODE_PATH_H_
#define BLOOMLINE_TESTS_LIB_CODE_PATH_H_

#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "block/plan.h"
#include "block/view.h"
#include "hashes.h"

namespace bloomline::test {

using Geometry = internal::BlockPlan::Geometry;

// Builds and probes on one instruction set, whichever is the active one.
class CodePath {
 public:
  // All that this CPU can run, best first. The portable one is last.
  static std::vector<CodePath> All() {
    std::vector<CodePath> paths;
    for (const internal::Kernels* kernels : internal::SupportedKernels()) {
      if (kernels != nullptr) paths.push_back(CodePath(kernels));
    }
    return paths;
  }

  std::string name() const { return kernels_->name; }

  std::string Build(const Geometry& geometry, const Hashes& hashes,
                    uint32_t key_transform = 0) const {
    internal::HashStore store;
    for (uint64_t hash : hashes) store.Add(hash);
    const internal::BlockPlan plan(store, geometry, *kernels_);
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
        internal::OpenView(block, key_transform, *kernels_, &view);
    if (!status.ok()) throw std::runtime_error(status.message());
    const internal::Probes& probes = *view.probes;
    if constexpr (std::is_same_v<Key, uint64_t>) {
      return Answers(view, keys, probes.hash, probes.hashes);
    } else {
      return Answers(view, keys, probes.key, probes.keys);
    }
  }

 private:
  explicit CodePath(const internal::Kernels* kernels) : kernels_(kernels) {}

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

  const internal::Kernels* kernels_;
};

}  // namespace bloomline::test

#endif  // BLOOMLINE_TESTS_LIB_CODE_PATH_H_
