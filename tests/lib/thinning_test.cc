#include "bloomline/budget.h"
#include "bloomline/internal/thin_filter.h"
#include "guarded_memory.h"
#include "reference_reader.h"
#include "support.h"

namespace bloomline::test {
namespace {

using internal::ThinFilter;

std::string Thinned(std::string_view block, size_t capacity) {
  std::string thinned(capacity, '\0');
  size_t size = 0;
  REQUIRE_OK(ThinBlock(block, thinned.data(), capacity, &size));
  REQUIRE(size <= capacity);
  thinned.resize(size);
  return thinned;
}

size_t LeastCapacity(std::string_view block) {
  size_t size = 0;
  REQUIRE(ThinBlock(block, nullptr, 0, &size).code() ==
          Status::Code::kBufferTooSmall);
  return size;
}

size_t CountMatchesIn(const ThinFilter& filter, const Hashes& hashes) {
  const auto answers = std::make_unique<bool[]>(hashes.size());
  filter.MayContainHashBatch(hashes.data(), hashes.size(), answers.get());
  size_t matches = 0;
  size_t differences = 0;
  for (size_t i = 0; i < hashes.size(); ++i) {
    matches += answers[i];
    differences += answers[i] != filter.MayContainHash(hashes[i]);
  }
  REQUIRE(differences == 0);
  return matches;
}

TEST_CASE("A thinned block loses no key at any size, however often thinned") {
  HashStream random(7);
  for (int trial = 0; trial < 60; ++trial) {
    const Hashes draws = random.Take(2);
    const Hashes hashes = RandomHashes(200 + draws[0] % 3000, trial);
    const double bits = 2 + static_cast<double>(draws[1] % 2900) / 100;
    CAPTURE(trial, hashes.size(), bits);
    const std::string stored = Build(AtBits(Layout::kCompact, bits), hashes);
    GuardedMemory memory(stored.size());
    const std::string_view guarded = memory.CopyAtEnd(stored);

    const size_t least = LeastCapacity(stored);
    std::string wider = stored;
    for (size_t capacity = stored.size();;) {
      const std::string thinned = Thinned(guarded, capacity);
      REQUIRE(CountLost(Open(thinned), hashes) == 0);
      wider = Thinned(wider, capacity);
      REQUIRE(Same(wider, thinned));
      REQUIRE((ThinFilter::From(stored, capacity)->can_be_thinned() ||
               capacity < least + 8));
      ReferenceReader reference;
      REQUIRE(reference.Open(thinned, 0) == 0);
      REQUIRE(std::all_of(hashes.begin(), hashes.end(), [&](uint64_t hash) {
        return reference.MayContainHash(hash);
      }));
      if (capacity == least) break;
      capacity -= std::min<size_t>(capacity - least,
                                   1 + random.Take(1)[0] % (stored.size() / 8));
    }
  }
}

TEST_CASE("A thinned block has the rate of one that was built at its size") {
  const Hashes hashes = RandomHashes(100'000, 1);
  const std::string stored = Build(AtBits(Layout::kCompact, 17), hashes);
  const Sizing sizing = AtBits(Layout::kCompact, GENERATE(3.0, 4.5, 7.3));
  const std::string thinned =
      Thinned(stored, sizing.EstimateBytes(hashes.size()));
  const Reader reader = Open(thinned);
  const double rate = reader.Info().expected_rate;
  CHECK(rate == Approx(sizing.rate()).epsilon(0.06));
  CHECK(MeasureRate(reader, 500'000) ==
        Approx(rate).margin(SamplingMargin(rate, 500'000)));
  CHECK(reader.Info().key_count == hashes.size());
}

TEST_CASE("Thinning keeps the transform, and refuses what it cannot do") {
  const Hashes hashes = RandomHashes(5000, 1);
  Builder builder(AtBits(Layout::kCompact, 16), /*key_transform=*/9);
  builder.AddHashBatch(hashes.data(), hashes.size());
  const std::string thinned = Thinned(Finish(builder), 2000);
  Reader reader;
  REQUIRE_OK(Reader::Open(thinned, &reader, 9));
  CHECK(CountLost(reader, hashes) == 0);

  const std::string bloom = Build(AtBits(Layout::kBloom, 10), hashes);
  CHECK(LeastCapacity(bloom) == bloom.size());
  CHECK(Same(Thinned(bloom, 2 * bloom.size()), bloom));

  std::string buffer(bloom.size(), '\0');
  size_t size = 0;
  CHECK(ThinBlock(thinned.substr(1), buffer.data(), buffer.size(), &size)
            .code() == Status::Code::kCorruption);
  CHECK(ThinFilter::From("no block", 100) == nullptr);
}

TEST_CASE("A filter below one bit plane loses no key, and states its rate") {
  const size_t keys = GENERATE(50, 300, 5000, 60'000);
  const Hashes hashes = RandomHashes(keys, 3);
  const Hashes absent = RandomHashes(50'000, kAbsentSeed);
  const std::string stored = Build(AtBits(Layout::kCompact, 16), hashes);
  ThinFilter::Pointer filter = ThinFilter::From(stored, stored.size());
  for (size_t bytes = stored.size(); bytes > 0; bytes = bytes * 2 / 3) {
    CAPTURE(keys, bytes);
    const size_t size_to_beat =
        filter->can_be_thinned() ? filter->size() : SIZE_MAX;
    REQUIRE(filter->Thinned(filter->size() - 1)->size() < size_to_beat);
    filter = filter->Thinned(bytes);
    REQUIRE(filter != nullptr);
    REQUIRE(CountMatchesIn(*filter, hashes) == keys);
    REQUIRE(CountMatchesIn(*ThinFilter::From(stored, bytes), hashes) == keys);
    if (keys < 5000) continue;
    CHECK(filter->size() <= std::max<size_t>(bytes, 48));
    CHECK(static_cast<double>(CountMatchesIn(*filter, absent)) / 50'000 ==
          Approx(filter->rate()).margin(0.03));
    CHECK(filter->rate() < 1);
  }
}

}  // namespace
}  // namespace bloomline::test
