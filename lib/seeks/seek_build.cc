#include <algorithm>
#include <limits>
#include <new>
#include <vector>

#include "bloomline/seek.h"
#include "seeks/byte_code.h"
#include "seeks/cuts.h"
#include "seeks/image.h"
#include "seeks/trie.h"

namespace bloomline {
namespace seeks {
namespace {

constexpr Status kBadPrecision = {Status::Code::kInvalidArgument,
                                  "a seek filter's precision is from 0 to 12"};
constexpr Status kNoMemory = {Status::Code::kOutOfMemory,
                              "out of memory for a seek filter"};

bool IsPrecision(int precision) {
  return precision >= 0 && precision <= SeekFilter::kMaxPrecision;
}

size_t CommonBytes(std::string_view a, std::string_view b) {
  const size_t size = std::min(a.size(), b.size());
  const auto* a_bytes = reinterpret_cast<const uint8_t*>(a.data());
  const auto* b_bytes = reinterpret_cast<const uint8_t*>(b.data());
  size_t at = 0;
  for (; at + 8 <= size; at += 8) {
    const uint64_t differing = internal::Load<uint64_t>(a_bytes + at) ^
                               internal::Load<uint64_t>(b_bytes + at);
    if (differing != 0) return at + __builtin_ctzll(differing) / 8;
  }
  while (at < size && a[at] == b[at]) ++at;
  return at;
}

// The keys, past their common prefix.
class Suffixes {
 public:
  Suffixes(const std::string_view* keys, size_t count)
      : keys_(keys), count_(count) {}

  // Returns false if the keys do not ascend. Call it first.
  bool Compare() {
    shared_.resize(count_ + 1);
    if (count_ == 0) return true;
    prefix_ = keys_[0].substr(0, CommonBytes(keys_[0], keys_[count_ - 1]));
    for (size_t i = 1; i < count_; ++i) {
      const std::string_view before = keys_[i - 1];
      const std::string_view key = keys_[i];
      const size_t at = CommonBytes(before, key);
      const bool ascends =
          at == before.size() ||
          (at < key.size() &&
           static_cast<uint8_t>(before[at]) < static_cast<uint8_t>(key[at]));
      if (!ascends || at < prefix_.size()) return false;
      // Each byte takes a bit at least, so later ones reach no entry.
      shared_[i] =
          static_cast<uint16_t>(std::min(at - prefix_.size(), kMaxBits));
    }
    return true;
  }

  std::string_view prefix() const { return prefix_; }

  std::string_view operator[](size_t i) const {
    return {keys_[i].data() + prefix_.size(), keys_[i].size() - prefix_.size()};
  }

  // Counts the bytes that entries may hold: from where a key parts from the one
  // before, to just past where it parts from both of its neighbours.
  ByteCounts CountBytes() const {
    constexpr size_t kBytesPast = 3;
    ByteCounts counts = {};
    for (size_t i = 0; i < count_; ++i) {
      const std::string_view key = (*this)[i];
      const size_t end = std::min(
          key.size(), std::max(shared_[i], shared_[i + 1]) + kBytesPast);
      for (size_t at = shared_[i]; at < end; ++at) {
        ++counts[static_cast<uint8_t>(key[at])];
      }
    }
    return counts;
  }

  // A cut for each key that is no repeat. `code` must be from CountBytes().
  std::vector<Cut> Cuts(const ByteCode& code) const {
    std::vector<Cut> cuts;
    cuts.reserve(count_);
    if (count_ > 0) cuts.push_back({0, 0});
    // The bits in the first 0, 1, 2... bytes of the key.
    uint16_t bits_before[kMaxBits + 1];
    bits_before[0] = 0;
    for (size_t i = 1; i < count_; ++i) {
      const std::string_view before = (*this)[i - 1];
      const std::string_view key = (*this)[i];
      const size_t shared = shared_[i];
      for (size_t at = shared_[i - 1]; at < shared; ++at) {
        bits_before[at + 1] =
            static_cast<uint16_t>(bits_before[at] + code.Length(key[at]));
      }
      size_t bits = bits_before[shared];
      if (bits >= kMaxDepth || shared == key.size()) continue;
      if (shared < before.size()) {
        bits += code.SharedBits(before[shared], key[shared]);
      } else {
        bits += ZeroBits(key.substr(shared), code);
      }
      if (bits >= kMaxDepth) continue;
      cuts.push_back(
          {static_cast<uint32_t>(i), static_cast<uint32_t>(bits + 1)});
    }
    return cuts;
  }

 private:
  // How many zeros the bits of `rest` start with. A key that has ended goes on
  // with zeros, so it shares those.
  static size_t ZeroBits(std::string_view rest, const ByteCode& code) {
    static constexpr BitString kZeros = {};
    BitString bits;
    code.Encode(rest, 16, &bits);
    if (bits[0] >> 48 != 0) return LeadingZeros(bits[0]);
    code.Encode(rest, kMaxBits, &bits);
    return CommonBits(bits.data(), 0, kZeros.data(), 0, kMaxBits);
  }

  const std::string_view* keys_;
  size_t count_;
  std::string_view prefix_;
  // The bytes that each suffix shares with the one before; then a 0.
  std::vector<uint16_t> shared_;
};

std::unique_ptr<uint64_t[]> Write(const Suffixes& keys, size_t precision) {
  ByteCode::Table table;
  const ByteCode code = ByteCode::Choose(keys.CountBytes(), &table);
  std::vector<Cut> cuts = keys.Cuts(code);
  ShareEntries(precision, &cuts);
  BitString bits = {};
  const auto key_bits = [&](size_t key, size_t count) -> const BitString& {
    code.Encode(keys[key], count, &bits);
    return bits;
  };
  return WriteTrie(cuts, key_bits, precision, keys.prefix(), code);
}

std::unique_ptr<uint64_t[]> Thin(const uint64_t* words, size_t precision) {
  const Image image(words);
  if (precision < image.header().precision) return ThinTrie(image, precision);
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
