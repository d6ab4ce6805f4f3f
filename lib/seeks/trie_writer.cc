#include <algorithm>
#include <array>

#include "seeks/trie.h"

namespace bloomline::seeks {
namespace {

// Exponential-Golomb codes: `value + 2^order` in binary, after a zero for each
// of its bits beyond `order + 1`.
size_t NumberBits(size_t value, size_t order) {
  return 2 * (63 - LeadingZeros(value + (size_t{1} << order))) + 1 - order;
}

void PutNumber(size_t value, size_t order, BitWriter* writer) {
  writer->Put(value + (size_t{1} << order), NumberBits(value, order));
}

// An entry's place in the trie.
struct Extent {
  Extent(const std::vector<Cut>& cuts, size_t i, size_t precision)
      : depth(cuts[i].depth),
        next_depth(i + 1 < cuts.size() ? cuts[i + 1].depth : 0),
        length(std::max(depth, next_depth) + precision) {}

  // The lowest bit is the direction. Neighbours never have the same depth.
  size_t Step() const {
    const size_t distance =
        std::max(depth, next_depth) - std::min(depth, next_depth);
    return 2 * (distance - 1) + (next_depth > depth ? 1 : 0);
  }

  size_t depth;
  size_t next_depth;
  size_t length;
};

// Steps are a few bits between hashes, and dozens between paths.
size_t ChooseStepOrder(const std::vector<Cut>& cuts) {
  constexpr size_t kSamples = 128;
  std::array<size_t, 7> bits = {};
  for (size_t i = 1; i < cuts.size(); i += (cuts.size() / kSamples) | 1) {
    const size_t step = Extent(cuts, i, 0).Step();
    for (size_t order = 0; order < bits.size(); ++order) {
      bits[order] += NumberBits(step, order);
    }
  }
  return std::min_element(bits.begin(), bits.end()) - bits.begin();
}

}  // namespace

std::unique_ptr<uint64_t[]> WriteTrie(const std::vector<Cut>& cuts,
                                      const KeyBits& key_bits, size_t precision,
                                      std::string_view prefix,
                                      const ByteCode& code) {
  const size_t order = ChooseStepOrder(cuts);
  const size_t blocks = internal::DivideRoundingUp(cuts.size(), kBlockEntries);
  size_t longest = 0;
  size_t entry_bits = 0;
  for (size_t i = 0; i < cuts.size(); ++i) {
    const Extent entry(cuts, i, precision);
    longest = std::max(longest, entry.length);
    entry_bits +=
        i % kBlockEntries == 0
            ? entry.length +
                  NumberBits(entry.length - precision - entry.next_depth, 0)
            : NumberBits(entry.Step(), order) + entry.length - entry.depth;
  }
  entry_bits += blocks * BitWidth(longest);

  Header header = {};
  header.form = Form::kTrie;
  header.entries = static_cast<uint32_t>(cuts.size());
  header.longest = static_cast<uint16_t>(longest);
  header.precision = static_cast<uint8_t>(precision);
  header.offset_width = static_cast<uint8_t>(BitWidth(entry_bits));
  header.step_order = static_cast<uint8_t>(order);
  header.stream_bits = entry_bits + blocks * header.offset_width;
  uint64_t* stream = nullptr;
  auto words = Image::Allocate(header, prefix, code, &stream);

  std::vector<size_t> offsets(blocks);
  BitWriter writer(stream, 0);
  for (size_t i = 0; i < cuts.size(); ++i) {
    const Extent entry(cuts, i, precision);
    const uint64_t* bits = key_bits(cuts[i].key, entry.length).data();
    if (i % kBlockEntries == 0) {
      offsets[i / kBlockEntries] = writer.size();
      writer.Put(entry.length, BitWidth(longest));
      writer.Copy(bits, 0, entry.length);
      PutNumber(entry.length - precision - entry.next_depth, 0, &writer);
    } else {
      PutNumber(entry.Step(), order, &writer);
      writer.Copy(bits, entry.depth, entry.length - entry.depth);
    }
  }
  for (const size_t offset : offsets) writer.Put(offset, header.offset_width);
  return words;
}

}  // namespace bloomline::seeks
