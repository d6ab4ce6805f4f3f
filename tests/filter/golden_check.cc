// Checks that this build writes the golden containers, and reads them.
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
}
