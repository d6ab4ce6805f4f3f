#ifndef BLOOMLINE_SEEKS_SLOTS_H_
#define BLOOMLINE_SEEKS_SLOTS_H_

// Where keys are evenly spread, all entries can have one length. Then an entry
// is just a number, its *slot*, and the trie's shape need not be stored, which
// saves about 4 bits an entry. The slots, less the first, are in Elias-Fano
// code: low bits as they are, and for each value of the high bits, a *bucket*,
// a 1 for each of its slots and then a 0. With 2 low bits:
//
//   slots     0     3     9     14
//   low       00    11    01    10
//   buckets   110   0     10    10      0 and 3; none; 9; 14
//
// The stream is:  first slot | last slot | low bits | buckets | index

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "seeks/cuts.h"
#include "seeks/image.h"

namespace bloomline::seeks {

// The length for the entries, or 0 if the keys crowd, so that a trie is better.
// `cuts` are from ShareEntries(). `first` and `last` are the first 64 bits of
// the least and the greatest key.
size_t ChooseSlotLength(const std::vector<Cut>& cuts, uint64_t first,
                        uint64_t last, size_t precision);

// `slots` rise, and there is at least one. May throw std::bad_alloc.
std::unique_ptr<uint64_t[]> WriteSlots(const std::vector<uint64_t>& slots,
                                       size_t length, size_t precision,
                                       std::string_view prefix,
                                       const ByteCode& code);

// As ThinTrie() and SearchTrie().
std::unique_ptr<uint64_t[]> ThinSlots(const Image& image, size_t precision);
Found SearchSlots(const Image& image, BitString* target);

}  // namespace bloomline::seeks

#endif  // BLOOMLINE_SEEKS_SLOTS_H_
