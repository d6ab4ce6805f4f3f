#ifndef BLOOMLINE_SEEKS_TRIE_H_
#define BLOOMLINE_SEEKS_TRIE_H_

// Stores the entries that cuts.h describes, in blocks:
//
//   first entry    its length | its bits | how far the next depth is below its
//                  greatest possible value
//   other entries  the step from its depth to the next | its bits past its
//   depth index          after the last block, the offset of each
//
// The bits before an entry's depth are those of the entry before, and the bit
// at its depth is 1, so neither is stored. Its length follows from the two
// depths.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>
#include <vector>

#include "seeks/cuts.h"
#include "seeks/image.h"

namespace bloomline::seeks {

// Returns at least the first `count` bits of a key. The keys asked for ascend.
using KeyBits = std::function<const BitString&(size_t key, size_t count)>;

// May throw std::bad_alloc.
std::unique_ptr<uint64_t[]> WriteTrie(const std::vector<Cut>& cuts,
                                      const KeyBits& key_bits, size_t precision,
                                      std::string_view prefix,
                                      const ByteCode& code);

// `precision` must be below the image's. May throw std::bad_alloc.
std::unique_ptr<uint64_t[]> ThinTrie(const Image& image, size_t precision);

// Finds the first entry that `*target` starts with or is below.
Found SearchTrie(const Image& image, BitString* target);

// A block's first entry and offset cost about 40 bits, and a search passes half
// of a block's entries. So twice as many would save little, at twice the time.
inline constexpr size_t kBlockEntries = 32;

}  // namespace bloomline::seeks

#endif  // BLOOMLINE_SEEKS_TRIE_H_
