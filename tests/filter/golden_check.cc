// Checks that this build writes the golden containers, reads them, and sizes
// filters as every release does.
// Usage: filter_golden_check FOLDER [write]

#include <fstream>
#include <iterator>
#include <string>

#include "bloomline/filter.h"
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
  EXPECT(argc == 2 || (argc == 3 && argv[2] == std::string("write")));
  for (const bloomline::Golden& golden : bloomline::kGoldens) {
    const std::string path =
        std::string(argv[1]) + "/v1-" + golden.name + ".filter";
    // A released file is never written again.
    if (argc == 3 && !std::ifstream(path)) {
      std::ofstream(path, std::ios::binary) << Build(golden);
    }
    Check(golden, path);
  }
  bloomline::CheckSizes();
}
