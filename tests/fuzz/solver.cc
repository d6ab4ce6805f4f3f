#include <algorithm>
#include <cstring>

#include "bloomline/hash.h"
#include "bloomline/internal/thin_filter.h"
#include "layouts/compact/geometry.h"
#include "lib/code_path.h"
#include "require.h"

namespace {

namespace compact = bloomline::internal::compact;
using bloomline::test::CodePath;
using bloomline::test::Hashes;
using bloomline::test::RandomHashes;
using bloomline::test::Recipe;

// Past the end of the input, this gives zeros.
template <typename Number>
Number Take(std::string_view* input) {
  char bytes[sizeof(Number)] = {};
  input->remove_prefix(input->copy(bytes, sizeof(bytes)));
  Number number = 0;
  std::memcpy(&number, bytes, sizeof(number));
  return number;
}

compact::Width TakeWidth(std::string_view* input) {
  return compact::kOneBit +
         Take<uint32_t>(input) % (compact::kMaxWidth - compact::kOneBit + 1);
}

Recipe TakeRecipe(std::string_view* input) {
  const compact::Width a = TakeWidth(input);
  const compact::Width b = TakeWidth(input);
  // A block falls back to Bloom if it outgrows this, so zero is the most room.
  const uint32_t millibits = 64000 - 240 * Take<uint8_t>(input);
  return bloomline::test::CompactRecipe(
      std::min(a, b), std::max(a, b),
      bloomline::test::BloomRecipe(millibits, 6));
}

// An input is too short to spell out the hashes of many chains. So it starts
// with a number of random ones, and the bits to clear in them, which crowds
// them into few buckets or makes them repeat.
Hashes TakeHashes(std::string_view* input) {
  const size_t size = Take<uint8_t>(input);
  // It takes 70,000 to fill every lane of a vector. That is slow, so only one
  // value of a byte asks for so many.
  const size_t count = size * (Take<uint8_t>(input) == 'L' ? 300 : 3);
  Hashes hashes = RandomHashes(count, Take<uint8_t>(input));
  const auto cleared = Take<uint64_t>(input);
  const size_t step = 1 + Take<uint8_t>(input) % 8;
  for (size_t i = 0; i < count; i += step) hashes[i] &= ~cleared;
  while (!input->empty()) hashes.push_back(Take<uint64_t>(input));
  return hashes;
}

}  // namespace

// For any hashes and width, every instruction set of this CPU writes the same
// bytes, finds every key, and gives the same answers for others. Thinning the
// block, and then thinning the copy, loses no key.
void Fuzz(std::string_view input) {
  const uint64_t draw = bloomline::Hash(input);
  const Recipe recipe = TakeRecipe(&input);
  const Hashes hashes = TakeHashes(&input);
  Hashes probed = RandomHashes(40, bloomline::test::kAbsentSeed);
  probed.insert(probed.begin(), hashes.begin(), hashes.end());

  std::string first_block;
  std::string first_answers;
  for (const CodePath& path : CodePath::All()) {
    const std::string block = path.Build(recipe, hashes);
    const std::string answers = path.Answers(block, probed);
    Require(answers.find('0') >= hashes.size());
    if (first_block.empty()) {
      first_block = block;
      first_answers = answers;
    }
    Require(block == first_block && answers == first_answers);
  }

  auto filter =
      bloomline::internal::ThinFilter::From(first_block, first_block.size());
  for (const uint64_t share : {draw & 0xffff, draw >> 48}) {
    filter = filter->Thinned(filter->size() * share >> 16);
    Require(filter != nullptr);
    for (const uint64_t hash : hashes) Require(filter->MayContainHash(hash));
  }
}
