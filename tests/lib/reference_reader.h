#ifndef BLOOMLINE_TESTS_LIB_REFERENCE_READER_H_
#define BLOOMLINE_TESTS_LIB_REFERENCE_READER_H_

// A reader that follows docs/format.md line by line. It must include nothing of
// the library's. Every read is bounds-checked, and throws outside the payload.

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <bitset>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace bloomline::test {

class ReferenceReader {
 public:
  // Returns 0, or the number of the first rule of "Opening a block" to fail.
  int Open(std::string_view block, uint32_t key_transform) {
    const size_t size = block.size();
    if (size < 5 || block.substr(size - 5) != std::string_view("\0BLML", 5))
      return 1;
    if (size < 24) return 2;
    const std::string_view footer = block.substr(size - 24);
    const uint64_t version = Read(footer, 18, 1);
    if (version > 1) return 3;
    const uint64_t table_bytes = 4 * Read(footer, 11, 1);
    if (version == 0 || table_bytes > 4 * 16 || table_bytes + 24 > size)
      return 4;
    payload_ = block.substr(0, size - 24 - table_bytes);
    const uint64_t checksum =
        XXH3_64bits_withSeed(&block[payload_.size()], table_bytes + 14, size);
    if (static_cast<uint32_t>(checksum) != Read(footer, 14, 4)) return 4;

    wide_share_ = Read(footer, 8, 2);
    parameter_ = Read(footer, 10, 1);
    layout_ = Read(footer, 12, 1);
    if ((layout_ != 1 && layout_ != 2) || Read(footer, 13, 1) != 1) return 5;
    layers_.clear();
    for (size_t at = 0; at < table_bytes; at += 4) {
      const uint64_t buckets = Read(block, payload_.size() + at, 4);
      layers_.push_back(
          {buckets, buckets * (65536 - wide_share_) / 262144, parameter_});
    }
    if (layout_ == 1 ? !IsBloom(Read(footer, 0, 4)) : !IsCompact()) return 6;
    return Read(footer, 4, 4) == key_transform ? 0 : 7;
  }

  bool MayContain(std::string_view key) const {
    return MayContainHash(XXH3_64bits(key.data(), key.size()));
  }
  bool MayContainHash(uint64_t h) const {
    return layout_ == 1 ? ProbeBloom(h) : ProbeCompact(h);
  }

  // As CodePath::Answers() gives them.
  std::string Answers(const std::vector<uint64_t>& hashes) const {
    std::string answers;
    for (uint64_t h : hashes) answers += MayContainHash(h) ? '1' : '0';
    return answers;
  }

 private:
  static constexpr uint64_t kG = 0x9E3779B97F4A7C15;

  struct Layer {
    uint64_t buckets;
    uint64_t narrow;
    uint64_t narrow_bits;

    uint64_t Bits(uint64_t g) const {
      return g < narrow ? narrow_bits : narrow_bits + 1;
    }
    uint64_t Group(uint64_t g) const {
      return g * (8 * narrow_bits + 1) + 8 * (g > narrow ? g - narrow : 0);
    }
    uint64_t Thresholds(uint64_t g) const { return Group(g) + 4 * Bits(g); }
    uint64_t Slice(uint64_t s) const {
      return Group(s / 4) + 2 * Bits(s / 4) * (s % 4) + (s % 4 >= 2);
    }
    uint64_t Length() const {
      return Slice(buckets) + 2 * Bits(buckets / 4) + (buckets % 4 == 1);
    }
  };

  static uint64_t Read(std::string_view bytes, size_t at, size_t length) {
    uint64_t value = 0;
    while (length-- > 0) {
      value = value << 8 | static_cast<uint8_t>(bytes.at(at + length));
    }
    return value;
  }

  static uint64_t Scale(uint64_t h, uint64_t n) {
    return static_cast<uint64_t>(static_cast<__uint128_t>(h) * n >> 64);
  }

  bool IsBloom(uint64_t key_count) const {
    return parameter_ >= 1 && parameter_ <= 24 && wide_share_ == 0 &&
           layers_.empty() && payload_.size() % 64 == 0 &&
           payload_.size() / 64 <= UINT32_MAX &&
           (!payload_.empty() || key_count == 0);
  }

  bool IsCompact() const {
    uint64_t length = 0;
    for (const Layer& layer : layers_) {
      if (layer.buckets == 0) return false;
      length += layer.Length();
    }
    return parameter_ >= 1 && parameter_ <= 30 && !layers_.empty() &&
           length == payload_.size();
  }

  bool ProbeBloom(uint64_t h) const {
    constexpr uint64_t kM[] = {0x6A09E667, 0xBB67AE85, 0x3C6EF373, 0xA54FF53B,
                               0x510E527F, 0x9B05688D, 0x1F83D9AB, 0x5BE0CD19};
    if (payload_.empty()) return false;
    const uint64_t line = Scale(h, payload_.size() / 64);
    for (uint64_t i = 0; i < parameter_; ++i) {
      if (i > 0 && i % 8 == 0) h = (h * kG) << 32 | (h * kG) >> 32;
      const uint32_t p = static_cast<uint32_t>(h * kM[i % 8]) >> 23;
      if ((Read(payload_, 64 * line + p / 8, 1) >> p % 8 & 1) == 0)
        return false;
    }
    return true;
  }

  bool ProbeCompact(uint64_t h) const {
    constexpr uint64_t kKeptCells[] = {0, 2, 3, 4};
    std::string_view bytes = payload_;
    for (const Layer& layer : layers_) {
      const uint64_t cell = Scale(h, 4 * layer.buckets);
      const uint64_t b = cell / 4;
      const uint64_t row = h * kG;
      const uint64_t t =
          Read(bytes, layer.Thresholds(b / 4), 1) >> 2 * (b % 4) & 3;
      if (cell % 4 < kKeptCells[t]) {
        for (uint64_t j = 0; j < layer.Bits(b / 4); ++j) {
          const uint64_t columns = Read(bytes, layer.Slice(b) + 2 * j, 2) |
                                   Read(bytes, layer.Slice(b + 1) + 2 * j, 2)
                                       << 16;
          const uint64_t parity = std::bitset<32>(columns & row).count() % 2;
          if (parity != (row >> (32 + j) & 1)) return false;
        }
        return true;
      }
      const uint64_t x = ~(row ^ row >> 32) * kG;
      h = x ^ x >> 32;
      bytes.remove_prefix(layer.Length());
    }
    return true;
  }

  std::string_view payload_;
  uint64_t layout_ = 0;
  uint64_t parameter_ = 0;
  uint64_t wide_share_ = 0;
  std::vector<Layer> layers_;
};

}  // namespace bloomline::test

#endif  // BLOOMLINE_TESTS_LIB_REFERENCE_READER_H_
