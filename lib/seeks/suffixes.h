#ifndef BLOOMLINE_SEEKS_SUFFIXES_H_
#define BLOOMLINE_SEEKS_SUFFIXES_H_

// Finds where each key parts from the one before, in bytes and then in bits.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "seeks/byte_code.h"
#include "seeks/cuts.h"

namespace bloomline::seeks {

inline size_t CommonBytes(std::string_view a, std::string_view b) {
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

// The keys, past their common prefix. Its calls may throw std::bad_alloc.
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

}  // namespace bloomline::seeks

#endif  // BLOOMLINE_SEEKS_SUFFIXES_H_
