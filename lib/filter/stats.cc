#include "filter/stats.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "filter/kinds.h"

namespace bloomline::internal::filter {
namespace {

// A filter that is just full must not be called saturated by chance.
constexpr double kSaturatedLoad = 1.1;

// The baseline x86 has no instruction for this, and compilers vectorise it.
uint32_t CountBits(const uint8_t* bytes, size_t size) {
  uint32_t sum = 0;
  for (size_t i = 0; i < size; ++i) {
    uint8_t byte = bytes[i];
    byte -= byte >> 1 & 0x55;
    byte = (byte & 0x33) + (byte >> 2 & 0x33);
    sum += (byte + (byte >> 4)) & 0x0F;
  }
  return sum;
}

struct Census {
  double bits = 0;
  double set_bits = 0;
  double rate = 0;
  double hit_chance = 0;  // That one key sets a given bit.

  // The number that is expected to leave this many bits clear. With none clear
  // it is a lower bound.
  double Keys() const {
    return std::log1p(-std::min(set_bits, bits - 1) / bits) /
           std::log1p(-hit_chance);
  }
};

Census CensusOfArray(const FilterBody& body) {
  Census census;
  ForEachPieceOfBits(body, 0, [&](const uint8_t* bits, size_t size) {
    census.bits += 8.0 * static_cast<double>(size);
    census.set_bits += CountBits(bits, size);
  });
  census.rate = std::pow(census.set_bits / census.bits, body.checks);
  census.hit_chance = -std::expm1(body.checks * std::log1p(-1 / census.bits));
  return census;
}

// Lines are unevenly loaded, so the rate is the mean of theirs.
Census CensusOfLines(const FilterBody& body, size_t index) {
  std::array<uint32_t, bloom::kLineBits + 1> lines_by_fill = {};
  ForEachPieceOfBits(body, index, [&](const uint8_t* bits, size_t size) {
    for (size_t at = 0; at < size; at += bloom::kLineBytes) {
      ++lines_by_fill[CountBits(bits + at, bloom::kLineBytes)];
    }
  });
  const uint32_t probes = body.stages[index].checks;
  const auto lines = static_cast<double>(Units(body.stages[index]));
  Census census;
  census.bits = lines * bloom::kLineBits;
  for (uint32_t fill = 1; fill <= bloom::kLineBits; ++fill) {
    census.set_bits += 1.0 * lines_by_fill[fill] * fill;
    census.rate += lines_by_fill[fill] / lines *
                   std::pow(1.0 * fill / bloom::kLineBits, probes);
  }
  census.hit_chance =
      (1 - std::pow(1 - 1.0 / bloom::kLineBits, probes)) / lines;
  return census;
}

FilterStats StatsOfBlock(const FilterBody& body) {
  Reader reader;
  (void)Reader::Open(FrozenBlock(body), &reader);  // It has opened before.
  const BlockInfo info = reader.Info();
  FilterStats stats = StatsOfEmpty(body.shape);
  stats.layout = info.layout;
  stats.probes = body.checks;
  stats.capacity = stats.estimated_keys = info.key_count;
  stats.target_rate = stats.rate = info.expected_rate;
  if (info.layout == Layout::kBloom && Units(body) > 0) {
    double set_bits = 0;
    for (size_t line = 0; line < Units(body); ++line) {
      set_bits +=
          CountBits(Bytes(body) + line * bloom::kLineBytes, bloom::kLineBytes);
    }
    stats.fill = set_bits / static_cast<double>(Units(body) * bloom::kLineBits);
  }
  return stats;
}

}  // namespace

FilterStats StatsOfEmpty(const Shape& shape) {
  FilterStats stats;
  stats.kind = shape.kind;
  stats.probes = shape.stages.back().probes;
  stats.stages = static_cast<uint32_t>(shape.stages.size());
  stats.bytes = shape.bytes();
  for (const StageShape& stage : shape.stages) stats.capacity += stage.capacity;
  stats.target_rate = shape.rate;
  stats.rate = 0;
  return stats;
}

FilterStats StatsOf(const FilterBody& body) {
  if (body.shape.kind == FilterKind::kFrozen) return StatsOfBlock(body);
  FilterStats stats = StatsOfEmpty(body.shape);
  double bits = 0;
  double set_bits = 0;
  double keys = 0;
  for (size_t i = 0; i < body.stages.size(); ++i) {
    const Census census = body.shape.kind == FilterKind::kClassic
                              ? CensusOfArray(body)
                              : CensusOfLines(body, i);
    bits += census.bits;
    set_bits += census.set_bits;
    // A key that an earlier stage matched by chance has set no bit here.
    keys += census.Keys() / std::max(1 - stats.rate, 1 - Sizing::kMaxRate);
    stats.rate += census.rate * (1 - stats.rate);
  }
  stats.fill = set_bits / bits;
  stats.estimated_keys = static_cast<uint64_t>(std::llround(keys));
  const bool overfull =
      set_bits == bits ||
      keys > kSaturatedLoad * static_cast<double>(stats.capacity);
  stats.saturated = overfull && stats.rate > stats.target_rate;
  return stats;
}

}  // namespace bloomline::internal::filter
