// Checks that this build writes the golden containers, reads them, and sizes
// filters as every release does, and that the active instruction set adds and
// probes correctly at every number of probes.
//
//   filter_golden_check FOLDER [write | INSTRUCTION_SET]
//
// INSTRUCTION_SET is the one that must be active.

#include <cmath>
#include <fstream>
#include <iterator>
#include <string>
#include <vector>

#include "bloomline/filter.h"
#include "bloomline/hash.h"
#include "bloomline/version.h"
#include "expect.h"

namespace bloomline {
namespace {

struct Golden {
  const char* name;
  FilterOptions options;
};

constexpr int kKeys = 300;

constexpr Golden kGoldens[] = {
    {"blocked", {FilterKind::kBlocked, kKeys, 0.01}},
    {"concurrent", {FilterKind::kConcurrent, kKeys, 1e-5}},
    {"classic", {FilterKind::kClassic, kKeys, 0.01}},
    {"counting", {FilterKind::kCounting, kKeys, 0.01}},
    {"scalable", {FilterKind::kScalable, 64, 0.01}},
    {"frozen", {FilterKind::kBlocked, kKeys, 0.05}}};

std::string Key(int i) {
  return std::to_string(i) +
         std::string(i % 40, static_cast<char>(128 + i % 128));
}

std::string Saved(const Filter& filter) {
  std::string bytes;
  const auto append = [&](std::string_view piece) {
    bytes += piece;
    return Status();
  };
  EXPECT(filter.Save(append).ok());
  return bytes;
}

std::string Build(const Golden& golden) {
  Filter filter;
  EXPECT(Filter::Create(golden.options, &filter).ok());
  for (int i = 0; i < kKeys; ++i) EXPECT(filter.Add(Key(i)).ok());
  std::string block;
  if (golden.name == std::string("frozen")) {
    EXPECT(filter.Freeze(&block).ok());
    EXPECT(Filter::OpenBlock(block, &filter).ok());
  }
  return Saved(filter);
}

void Check(const Golden& golden, const std::string& path) {
  printf("%s\n", path.c_str());
  std::ifstream file(path, std::ios::binary);
  const std::string bytes(std::istreambuf_iterator<char>(file), {});
  Filter filters[2];
  EXPECT(Filter::Load(bytes, {}, &filters[0]).ok());
  EXPECT(Filter::Open(bytes, {}, &filters[1]).ok());
  for (const Filter& filter : filters) {
    for (int i = 0; i < kKeys; ++i) EXPECT(filter.MayContain(Key(i)));
    EXPECT(Saved(filter) == bytes);
  }
  EXPECT(Build(golden) == bytes);
}

// The first half of the keys is added.
constexpr size_t kProbed = 602;
constexpr size_t kAdded = kProbed / 2;

void CheckSinglesAndBatches(const FilterOptions& options,
                            const std::vector<std::string_view>& keys,
                            const std::vector<uint64_t>& hashes,
                            Filter* single) {
  Filter others[3];
  EXPECT(Filter::Create(options, single).ok());
  // Copied, as sizing a filter is slow under an emulator.
  const std::string empty = Saved(*single);
  for (Filter& other : others) EXPECT(Filter::Load(empty, {}, &other).ok());
  bool was_new[2][kAdded];
  EXPECT(others[0].AddBatch(keys.data(), kAdded, was_new[0]).ok());
  EXPECT(others[1].AddHashBatch(hashes.data(), kAdded, was_new[1]).ok());
  for (size_t i = 0; i < kAdded; ++i) {
    const bool expected = !single->MayContain(keys[i]);
    bool is_new[2];
    EXPECT(single->Add(keys[i], &is_new[0]).ok());
    EXPECT(others[2].AddHash(hashes[i], &is_new[1]).ok());
    EXPECT(is_new[0] == expected && was_new[0][i] == expected);
    EXPECT(is_new[1] == expected && was_new[1][i] == expected);
  }
  for (const Filter& other : others) EXPECT(Saved(other) == Saved(*single));

  bool answers[2][kProbed];
  single->MayContainBatch(keys.data(), kProbed, answers[0]);
  single->MayContainHashBatch(hashes.data(), kProbed, answers[1]);
  for (size_t i = 0; i < kProbed; ++i) {
    const bool maybe = single->MayContain(keys[i]);
    EXPECT(maybe || i >= kAdded);
    EXPECT(answers[0][i] == maybe && answers[1][i] == maybe);
    EXPECT(single->MayContainHash(hashes[i]) == maybe);
  }
}

// A concurrent filter has a blocked one's bits, but uses no vectors, so it is
// the reference on every path.
void CheckActivePath() {
  std::vector<std::string> owned;
  std::vector<uint64_t> hashes;
  for (size_t i = 0; i < kProbed; ++i) {
    owned.push_back(Key(static_cast<int>(i)));
    hashes.push_back(Hash(owned.back()));
  }
  const std::vector<std::string_view> keys(owned.begin(), owned.end());
  uint32_t probes = 0;
  for (int step = 0; step < 40; ++step) {
    const double rate = 0.5 * std::pow(0.6, step);  // Down to 1.1e-9.
    // So overfull that an absent key often fails on one probe alone.
    const auto options = [&](FilterKind kind) {
      return FilterOptions{kind, kAdded / 5, rate};
    };
    FilterStats plan;
    EXPECT(Filter::Plan(options(FilterKind::kBlocked), &plan).ok());
    if (plan.probes == probes) continue;
    EXPECT(plan.probes == ++probes);

    Filter blocked;
    Filter reference;
    CheckSinglesAndBatches(options(FilterKind::kBlocked), keys, hashes,
                           &blocked);
    CheckSinglesAndBatches(options(FilterKind::kConcurrent), keys, hashes,
                           &reference);
    std::string blocks[2];
    EXPECT(blocked.Freeze(&blocks[0]).ok());
    EXPECT(reference.Freeze(&blocks[1]).ok());
    EXPECT(blocks[0] == blocks[1]);
    for (const std::string_view key : keys) {
      EXPECT(blocked.MayContain(key) == reference.MayContain(key));
    }

    Filter other;
    CheckSinglesAndBatches(options(FilterKind::kCounting), keys, hashes,
                           &other);
    if (rate < 1e-6) continue;  // The lowest for a scalable filter.
    CheckSinglesAndBatches(options(FilterKind::kScalable), keys, hashes,
                           &other);
  }
  EXPECT(probes == 22);
}

struct Size {
  uint64_t bytes;
  uint32_t probes;
};

// Only filters of the same size merge, so these never change. The capacity is
// large enough that rounding hides no change.
constexpr uint64_t kCapacity = 100'000'007;
constexpr struct {
  double rate;
  Size blocked;
  Size classic;
} kSizes[] = {{0.5, {18037504, 1}, {18033696, 1}},
              {0.1, {60450048, 3}, {59906624, 3}},
              {0.03, {92862528, 5}, {91230520, 5}},
              {0.01, {123975040, 6}, {119813240, 7}},
              {0.005, {144200064, 7}, {137846928, 8}},
              {0.001, {194325056, 9}, {179719864, 10}},
              {1e-4, {275387520, 12}, {239626480, 13}},
              {1e-5, {370887552, 14}, {299533096, 17}},
              {1e-6, {485312576, 16}, {359439720, 20}},
              {1e-7, {623912576, 18}, {419346336, 23}},
              {1e-8, {793337600, 20}, {479252960, 27}},
              {1e-9, {1002212608, 22}, {539159576, 30}}};

void CheckSize(FilterKind kind, double rate, const Size& size) {
  FilterStats plan;
  EXPECT(Filter::Plan({kind, kCapacity, rate}, &plan).ok());
  EXPECT(plan.bytes == size.bytes && plan.probes == size.probes);
}

void CheckSizes() {
  for (const auto& [rate, blocked, classic] : kSizes) {
    CheckSize(FilterKind::kBlocked, rate, blocked);
    CheckSize(FilterKind::kConcurrent, rate, blocked);
    CheckSize(FilterKind::kCounting, rate, {4 * blocked.bytes, blocked.probes});
    CheckSize(FilterKind::kClassic, rate, classic);
  }
}

}  // namespace
}  // namespace bloomline

int main(int argc, char** argv) {
  EXPECT(argc == 2 || argc == 3);
  const bool writes = argc == 3 && argv[2] == std::string("write");
  EXPECT(argc == 2 || writes ||
         argv[2] == std::string(bloomline::InstructionSet()));
  for (const bloomline::Golden& golden : bloomline::kGoldens) {
    const std::string path =
        std::string(argv[1]) + "/v1-" + golden.name + ".filter";
    // A released file is never written again.
    if (writes && !std::ifstream(path)) {
      std::ofstream(path, std::ios::binary) << Build(golden);
    }
    Check(golden, path);
  }
  bloomline::CheckSizes();
  bloomline::CheckActivePath();
}
