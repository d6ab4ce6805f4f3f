#include "seeks/cuts.h"

#include <algorithm>

namespace bloomline::seeks {
namespace {

// How many bits that a group of keys has in common are worth storing, for each
// of its keys, to tell them apart. It grows slowly: at 3 + precision / 2, three
// rows for each word took up to 80% more memory, and helped hardly more seeks.
size_t BitsWorthAKey(size_t precision) { return 3 + precision / 6; }

}  // namespace

// The keys are the leaves of a binary trie, and each cut but the first is a
// fork in it. A fork's keys are all known once a shallower cut arrives.
void ShareEntries(size_t precision, std::vector<Cut>* cuts) {
  struct Fork {
    uint32_t depth;
    uint32_t kept_at;  // Where its cut is among those kept.
    uint32_t seen_at;  // Where its cut was.
  };
  const auto count = static_cast<uint32_t>(cuts->size());
  if (count == 0) return;
  // The depths of the open forks rise, which limits their number.
  std::vector<Fork> open(std::min<size_t>(count, kMaxDepth) + 1);
  size_t top = 0;
  uint32_t kept = 1;
  for (uint32_t i = 1; i <= count; ++i) {
    const Cut cut = i < count ? (*cuts)[i] : Cut{0, 0};
    for (; open[top].depth > cut.depth; --top) {
      const Fork& before = open[top - 1];
      const size_t common_bits =
          open[top].depth - 1 - std::max(before.depth, cut.depth);
      // The shared entry takes `precision` of the common bits in any case.
      if (common_bits >
          precision + BitsWorthAKey(precision) * (i - before.seen_at)) {
        kept = before.kept_at + 1;
      }
    }
    if (i == count) break;
    open[++top] = {cut.depth, kept, i};
    (*cuts)[kept++] = cut;
  }
  cuts->resize(kept);
}

}  // namespace bloomline::seeks
