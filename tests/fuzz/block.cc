#include <algorithm>
#include <vector>

#include "bloomline/internal/bits.h"
#include "bloomline/internal/key_hash.h"
#include "bloomline/internal/thin_filter.h"
#include "bloomline/reader.h"
#include "lib/reference_reader.h"
#include "require.h"

namespace {

// We must accept what the specification accepts, and answer as it does.
void Compare(std::string_view block) {
  bloomline::Reader reader;
  bloomline::test::ReferenceReader reference;
  const bool opened = bloomline::Reader::Open(block, &reader).ok();
  Require(opened == (reference.Open(block, 0) == 0));
  Require(reader.Info().size == (opened ? block.size() : 0));
  uint64_t hashes[40] = {0, UINT64_MAX};
  for (uint64_t i = 2; i < std::size(hashes); ++i) {
    hashes[i] = (i + block.size()) * bloomline::internal::kGoldenRatio;
  }
  bool answers[std::size(hashes)];
  reader.MayContainHashBatch(hashes, std::size(hashes), answers);
  for (size_t i = 0; i < std::size(hashes); ++i) {
    Require(answers[i] == reader.MayContainHash(hashes[i]));
    Require(answers[i] == (!opened || reference.MayContainHash(hashes[i])));
  }

  // Whatever the payload holds, thinning turns no "maybe" into "absent".
  for (size_t eighths = 0; opened && eighths < 8; ++eighths) {
    const auto thinned = bloomline::internal::ThinFilter::From(
        block, block.size() * eighths / 8);
    Require(thinned != nullptr);
    for (size_t i = 0; i < std::size(hashes); ++i) {
      Require(thinned->MayContainHash(hashes[i]) || !answers[i]);
    }
  }
}

}  // namespace

void Fuzz(std::string_view input) {
  Compare(input);
  if (input.size() < 24) return;
  // Again with a valid checksum, which no mutation would find.
  std::vector<uint8_t> block(input.begin(), input.end());
  uint8_t* const end = block.data() + block.size();
  const size_t tail = std::min<size_t>(24 + 4 * end[-13], block.size());
  bloomline::internal::Store(
      end - 10, static_cast<uint32_t>(
                    XXH3_64bits_withSeed(end - tail, tail - 10, block.size())));
  Compare({reinterpret_cast<const char*>(block.data()), block.size()});
}
