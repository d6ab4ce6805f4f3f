#include <iterator>

#include "bloomline/internal/bits.h"
#include "code_path.h"
#include "guarded_memory.h"
#include "reference_reader.h"
#include "support.h"

namespace bloomline::test {
namespace {

using Code = Status::Code;

// Footer fields, counted back from the block's end.
constexpr size_t kWideShare = 16;
constexpr size_t kParameter = 14;
constexpr size_t kLayerCount = 13;
constexpr size_t kLayout = 12;
constexpr size_t kHash = 11;
constexpr size_t kChecksum = 10;
constexpr size_t kVersion = 6;

size_t TailBytes(std::string_view block) {
  return 24 + 4 * static_cast<uint8_t>(block[block.size() - kLayerCount]);
}

// The block with a checksum that is right for whatever it now says.
std::string Resealed(std::string block) {
  const size_t tail = std::min(TailBytes(block), block.size());
  auto* end = reinterpret_cast<uint8_t*>(block.data()) + block.size();
  internal::Store(end - kChecksum,
                  static_cast<uint32_t>(XXH3_64bits_withSeed(
                      end - tail, tail - kChecksum, block.size())));
  return block;
}

std::string Forged(std::string block, size_t from_end, int value) {
  block[block.size() - from_end] = static_cast<char>(value);
  return Resealed(block);
}

// Opens a block beside an unmapped page, at either end. The outcome must be the
// specification's, and so must every answer if the block is accepted.
Code OpenGuarded(std::string_view block) {
  static constexpr Code kCodeOfRule[] = {
      Code::kOk,          Code::kUnknownFormat,    Code::kCorruption,
      Code::kUnsupported, Code::kCorruption,       Code::kUnsupported,
      Code::kCorruption,  Code::kTransformMismatch};
  static const std::string empty_block = Build(Sizing(), {});
  static const Hashes probed = RandomHashes(300);
  static GuardedMemory memory(1 << 16);
  ReferenceReader reference;
  const Code expected = kCodeOfRule[reference.Open(block, 0)];
  for (bool at_end : {false, true}) {
    const std::string_view copy =
        at_end ? memory.CopyAtEnd(block) : memory.CopyAt(0, block);
    Reader reader = Open(empty_block);
    REQUIRE(Reader::Open(copy, &reader).code() == expected);
    if (expected != Code::kOk) {
      REQUIRE((reader.MayContain("key") && reader.Info().size == 0));
      continue;
    }
    const double rate = reader.Info().expected_rate;
    REQUIRE((rate >= 0 && rate <= 1));
    for (const CodePath& path : CodePath::All()) {
      REQUIRE(path.Answers(copy, probed) == reference.Answers(probed));
    }
  }
  return expected;
}

std::string SoundBlock(Layout layout, size_t keys = 1000) {
  std::string block = Build(AtRate(layout, 0.01), RandomHashes(keys));
  REQUIRE(OpenGuarded(Resealed(block)) == Code::kOk);
  return block;
}

// No keys, one key, and several layers.
std::string EachSoundBlock() {
  const Layout layout = EachLayout();
  return SoundBlock(layout, GENERATE(0, 1, 1000));
}

TEST_CASE("A block of the wrong length is refused") {
  const std::string block = EachSoundBlock();
  for (size_t kept = 0; kept < block.size(); ++kept) {
    CAPTURE(kept);
    REQUIRE(OpenGuarded(block.substr(0, kept)) == Code::kUnknownFormat);
    REQUIRE(OpenGuarded(block.substr(block.size() - kept)) ==
            (kept < 5 ? Code::kUnknownFormat : Code::kCorruption));
  }
  for (size_t extra = 1; extra <= 128; ++extra) {
    REQUIRE(OpenGuarded(std::string(extra, '\0') + block) == Code::kCorruption);
    REQUIRE(OpenGuarded(block + std::string(extra, '\0')) ==
            Code::kUnknownFormat);
  }
  Reader reader;
  CHECK(Reader::Open({}, &reader).code() == Code::kUnknownFormat);
}

TEST_CASE("Any flipped bit of the footer or layer table is noticed") {
  const std::string block = EachSoundBlock();
  for (size_t bit = 0; bit < 8 * TailBytes(block); ++bit) {
    CAPTURE(bit);
    std::string damaged = block;
    char& byte = damaged[block.size() - 1 - bit / 8];
    byte = static_cast<char>(byte ^ 1 << bit % 8);
    REQUIRE(OpenGuarded(damaged) != Code::kOk);
  }
}

TEST_CASE("No value of any field lets a probe leave the block") {
  const std::string block = EachSoundBlock();
  for (size_t from_end = 1; from_end <= TailBytes(block); ++from_end) {
    for (int value = 0; value < 256; ++value) {
      CAPTURE(from_end, value);
      // Forged() undoes a change to the checksum, and any key count will do.
      const bool inert =
          (from_end > 6 && from_end <= 10) || (from_end > 20 && from_end <= 24);
      if (!inert || value % 51 == 0)
        OpenGuarded(Forged(block, from_end, value));
    }
  }
}

TEST_CASE("Out-of-range fields are refused despite a valid checksum") {
  const std::string bloom = SoundBlock(Layout::kBloom);
  const std::string compact = SoundBlock(Layout::kCompact);
  const std::string corrupt[] = {
      Forged(bloom, kParameter, 0),
      Forged(bloom, kParameter, 25),
      Forged(bloom, kWideShare, 1),
      Forged(bloom, kLayerCount, 16),
      Forged(bloom, kLayout, 2),
      Forged(bloom, kVersion, 0),
      Resealed(bloom.substr(1)),
      Resealed(bloom.substr(bloom.size() - 24)),  // Keys, but no lines.
      Forged(compact, kParameter, 0),
      Forged(compact, kParameter, 31),
      Forged(compact, kLayerCount, 0),
      Forged(compact, kLayerCount, 17),
      Forged(compact, kLayout, 1),
      Forged(compact, 25, 0xFF),  // The last layer's buckets.
      Resealed(compact.substr(1)),
      Resealed('\0' + compact)};
  for (size_t i = 0; i < std::size(corrupt); ++i) {
    CAPTURE(i);
    CHECK(OpenGuarded(corrupt[i]) == Code::kCorruption);
  }
}

// Lengths are tried in turn, so that the limits themselves must do the
// refusing.
TEST_CASE("Any payload under any compact geometry is probed as specified") {
  const std::string footer = SoundBlock(Layout::kCompact);
  const int narrow_bits = GENERATE(0, 1, 7, 8, 16, 24, 30, 31);
  const auto [layers, buckets] = GENERATE(table<int, int>(
      {{1, 0}, {1, 1}, {1, 2}, {1, 3}, {2, 4}, {3, 5}, {16, 1}, {17, 1}}));
  CAPTURE(narrow_bits, layers, buckets);
  std::string block;
  for (int i = 0; i < layers; ++i)
    block += {static_cast<char>(buckets), 0, 0, 0};
  block += footer.substr(footer.size() - 24);
  block = Forged(Forged(block, kParameter, narrow_bits), kLayerCount, layers);
  HashStream noise(2);
  int accepted = 0;
  for (int size = 0; size <= layers * (buckets + 1) * (2 * narrow_bits + 3);
       ++size) {
    accepted += OpenGuarded(Resealed(block)) == Code::kOk;
    block.insert(block.begin(), static_cast<char>(noise.Next()));
  }
  CHECK(accepted ==
        (narrow_bits >= 1 && narrow_bits <= 30 && layers <= 16 && buckets > 0));
}

TEST_CASE("A newer version, layout or hash is unsupported, not corrupt") {
  const std::string block = SoundBlock(EachLayout());
  CHECK(OpenGuarded(Forged(block, kLayout, 3)) == Code::kUnsupported);
  CHECK(OpenGuarded(Forged(block, kHash, 2)) == Code::kUnsupported);
  // A newer version may lay out the rest of its footer differently.
  const std::string newer =
      std::string(40, '\xEE') + '\2' + block.substr(block.size() - 5);
  Reader reader;
  const Status status = Reader::Open(newer, &reader);
  CHECK(status.code() == Code::kUnsupported);
  CHECK_THAT(status.message(), HasSubstring("newer format version"));
}

TEST_CASE("A block opens only under its own key transform") {
  Builder builder(AtRate(EachLayout(), 1e-6), 0x80000001);
  for (int round = 0; round < 2; ++round) {
    builder.Add("key");
    const std::string block = Finish(builder);
    Reader reader;
    REQUIRE_OK(Reader::Open(block, &reader, 0x80000001));
    CHECK_FALSE(reader.MayContain("KEY"));
    for (uint32_t other : {0U, 1U, 0x80000000}) {
      CHECK(Reader::Open(block, &reader, other).code() ==
            Code::kTransformMismatch);
      CHECK(reader.MayContain("KEY"));
    }
  }
}

}  // namespace
}  // namespace bloomline::test
