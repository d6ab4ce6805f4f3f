#include "changing/stats.h"

#include <algorithm>
#include <cmath>

#include "block/footer.h"
#include "changing/census.h"
#include "changing/kinds.h"

namespace bloomline::internal::changing {
namespace {

Census CensusOfArray(const FilterBody& body) {
  Census census;
  ForEachPieceOfBits(body, 0, [&](const uint8_t* bits, size_t size) {
    census.bits += 8.0 * static_cast<double>(size);
    census.set_bits += CountBits(bits, size);
  });
  census.rate = std::pow(census.set_bits / census.bits, ProbesPerKey(body));
  census.hit_chance =
      -std::expm1(ProbesPerKey(body) * std::log1p(-1 / census.bits));
  return census;
}

Census CensusOfLines(const FilterBody& body, size_t index) {
  LineCounter counter;
  ForEachPieceOfBits(body, index, [&](const uint8_t* bits, size_t size) {
    counter.Count(bits, size);
  });
  return counter.Of(Units(body.stages[index]),
                    ProbesPerKey(body.stages[index]));
}

FilterStats StatsOfBlock(const FilterBody& body) {
  Reader reader;
  (void)Reader::Open(FrozenBlock(body), &reader);  // It has opened before.
  const BlockInfo info = reader.Info();
  FilterStats stats = StatsOfEmpty(body.shape);
  stats.layout = info.layout;
  Footer footer;
  (void)ReadFooter(body.bytes, body.size, &footer);
  stats.probes = footer.parameter;
  stats.capacity = stats.estimated_keys = info.key_count;
  stats.target_rate = stats.rate = info.expected_rate;
  const size_t bytes = body.size - kFooterBytes;
  if (info.layout == Layout::kBloom && bytes > 0) {
    double set_bits = 0;
    for (size_t at = 0; at < bytes; at += bloom::kLineBytes) {
      set_bits += CountBits(body.bytes + at, bloom::kLineBytes);
    }
    stats.fill = set_bits / static_cast<double>(8 * bytes);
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
  stats.saturated = IsSaturated(stats);
  return stats;
}

}  // namespace bloomline::internal::changing
