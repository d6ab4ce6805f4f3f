#include <algorithm>
#include <limits>
#include <new>
#include <vector>

#include "bloomline/seek.h"
#include "seeks/byte_code.h"
#include "seeks/cuts.h"
#include "seeks/image.h"
#include "seeks/slots.h"
#include "seeks/suffixes.h"
#include "seeks/trie.h"

namespace bloomline {
namespace seeks {
namespace {

constexpr Status kBadPrecision = {Status::Code::kInvalidArgument,
                                  "a seek filter's precision is from 0 to 48"};
constexpr Status kNoMemory = {Status::Code::kOutOfMemory,
                              "out of memory for a seek filter"};

static_assert(kMaxDepth + SeekFilter::kMaxPrecision <= kMaxBits);

bool IsPrecision(int precision) {
  return precision >= 0 && precision <= SeekFilter::kMaxPrecision;
}

std::unique_ptr<uint64_t[]> Write(const Suffixes& keys, size_t precision) {
  ByteCode::Table table;
  const ByteCode code = ByteCode::Choose(keys.CountBytes(), &table);
  const std::vector<Cut> all_cuts = keys.Cuts(code);
  std::vector<Cut> cuts = all_cuts;
  ShareEntries(precision, &cuts);
  BitString bits = {};
  const auto key_bits = [&](size_t key, size_t count) -> const BitString& {
    code.Encode(keys[key], count, &bits);
    return bits;
  };
  size_t length = 0;
  if (!cuts.empty()) {
    const uint64_t first = key_bits(0, 64)[0];
    const uint64_t last = key_bits(all_cuts.back().key, 64)[0];
    length = ChooseSlotLength(cuts, first, last, precision);
  }
  if (length == 0) {
    return WriteTrie(cuts, key_bits, precision, keys.prefix(), code);
  }
  // Keys that would share an entry of the trie may still differ in their slots.
  std::vector<uint64_t> slots;
  slots.reserve(cuts.size());
  for (const Cut cut : all_cuts) {
    if (cut.depth > length) continue;
    slots.push_back(key_bits(cut.key, length)[0] >> (64 - length));
  }
  return WriteSlots(slots, length, precision, keys.prefix(), code);
}

std::unique_ptr<uint64_t[]> Thin(const uint64_t* words, size_t precision) {
  const Image image(words);
  if (precision < image.header().precision) {
    return image.header().form == Form::kSlots ? ThinSlots(image, precision)
                                               : ThinTrie(image, precision);
  }
  auto copy = std::make_unique<uint64_t[]>(image.words());
  std::copy_n(words, image.words(), copy.get());
  return copy;
}

}  // namespace
}  // namespace seeks

Status SeekFilter::Build(const std::string_view* keys, size_t count,
                         int precision, SeekFilter* filter) noexcept {
  if (filter == nullptr || (keys == nullptr && count > 0)) {
    return {Status::Code::kInvalidArgument, "keys or filter is null"};
  }
  if (!seeks::IsPrecision(precision)) return seeks::kBadPrecision;
  if (count >= std::numeric_limits<uint32_t>::max()) {
    return {Status::Code::kLimitExceeded, "too many keys for one seek filter"};
  }
  try {
    seeks::Suffixes suffixes(keys, count);
    if (!suffixes.Compare()) {
      return {Status::Code::kInvalidArgument,
              "a seek filter's keys must ascend bytewise"};
    }
    filter->words_ = seeks::Write(suffixes, precision);
    return {};
  } catch (const std::bad_alloc&) {
    return seeks::kNoMemory;
  }
}

Status SeekFilter::Thin(int precision, SeekFilter* thinner) const noexcept {
  if (thinner == nullptr) {
    return {Status::Code::kInvalidArgument, "thinner is null"};
  }
  if (!seeks::IsPrecision(precision)) return seeks::kBadPrecision;
  try {
    thinner->words_ = words_ ? seeks::Thin(words_.get(), precision) : nullptr;
    return {};
  } catch (const std::bad_alloc&) {
    return seeks::kNoMemory;
  }
}

}  // namespace bloomline
