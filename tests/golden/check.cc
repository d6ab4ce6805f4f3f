// Checks that every code path of this CPU writes the golden bytes, and agrees
// with the portable one on many other blocks. It needs only the standard
// library, so that it can be cross-compiled and run under an emulator.
//
//   golden_check FOLDER [INSTRUCTION_SET]
//
// INSTRUCTION_SET is the one that must be active. The block of a new case is
// written to the current folder, to be looked at and committed.

#include <algorithm>
#include <filesystem>
#include <iostream>

#include "bloomline/hash.h"
#include "bloomline/version.h"
#include "golden/cases.h"

namespace bloomline::test {
namespace {

void Require(bool holds, const std::string& failure) {
  if (!holds) throw std::runtime_error(failure);
}

void CheckGolden(const GoldenCase& golden, const std::string& folder) {
  std::vector<std::string> owned;
  Hashes hashes;
  for (size_t i = 0; i < golden.keys + kGoldenAbsentKeys; ++i) {
    owned.push_back(GoldenKey(i));
    if (i < golden.keys) hashes.push_back(Hash(owned.back()));
  }
  const std::vector<std::string_view> keys(owned.begin(), owned.end());
  for (const CodePath& path : CodePath::All()) {
    const std::string where = path.name() + ", " + golden.name + ": ";
    const std::string block =
        path.Build(golden.geometry, hashes, golden.key_transform);
    if (!std::filesystem::exists(golden.Path(folder))) {
      std::ofstream(golden.Path("."), std::ios::binary) << block;
    }
    Require(block == golden.Read(folder), where + "the bytes differ");
    const std::string answers = path.Answers(block, keys, golden.key_transform);
    Require(answers.find('0') >= golden.keys, where + "a key is lost");
    const size_t false_positives =
        std::count(answers.begin(), answers.end(), '1') - golden.keys;
    Require(false_positives == golden.false_positives,
            where + std::to_string(false_positives) + " false positives");
  }
}

void ComparePaths(const Geometry& geometry, const Hashes& hashes) {
  Hashes probed = hashes;
  for (uint64_t hash : RandomHashes(1000, kAbsentSeed)) probed.push_back(hash);
  const CodePath portable = CodePath::All().back();
  const std::string block = portable.Build(geometry, hashes);
  const std::string answers = portable.Answers(block, probed);
  const std::string where = std::to_string(hashes.size()) + " keys, " +
                            std::to_string(geometry.bloom_probes) +
                            " probes, width " +
                            std::to_string(geometry.max_width) + ": ";
  Require(answers.find('0') >= hashes.size(), where + "a key is lost");
  for (const CodePath& path : CodePath::All()) {
    Require(path.Build(geometry, hashes) == block,
            where + path.name() + " writes other bytes");
    Require(path.Answers(block, probed) == answers,
            where + path.name() + " gives other answers");
  }
}

void CompareAllPaths() {
  // So full that an absent key often fails on one probe alone.
  for (uint8_t probes = 1; probes <= 24; ++probes) {
    ComparePaths({probes * 500U, probes, 0, 0}, RandomHashes(999, probes));
  }
  for (uint32_t bits = 1; bits <= 30; ++bits) {
    const uint32_t width = bits << 16 | bits * 2111;
    ComparePaths({64000, 16, width, width}, RandomHashes(bits * 97, bits));
  }
  // Paths differ in how many chains they solve at once, and so in where a
  // layer's last call to the solver ends.
  const Geometry compact = {64000, 16, 0x38000, 0x38000};
  for (uint32_t keys = 1; keys < 100'000; keys += 1 + keys / 3) {
    ComparePaths(compact, RandomHashes(keys, keys));
  }
  // Overfull and empty buckets, and rows that repeat.
  Hashes uneven = RandomHashes(40'000);
  for (size_t i = 0; i < uneven.size(); i += 3) uneven[i] >>= 2;
  for (size_t i = 0; i < 30; ++i) uneven.push_back(uneven[i]);
  ComparePaths(compact, uneven);
}

}  // namespace
}  // namespace bloomline::test

int main(int argc, char** argv) {
  using namespace bloomline::test;
  try {
    Require(argc == 2 || argc == 3,
            "usage: golden_check FOLDER [INSTRUCTION_SET]");
    const std::string active = bloomline::InstructionSet();
    Require(argc == 2 || active == argv[2], "the active path is " + active);
    for (const GoldenCase& golden : kGoldenCases) CheckGolden(golden, argv[1]);
    CompareAllPaths();
    for (const CodePath& path : CodePath::All())
      std::cout << path.name() << ": ok\n";
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "golden_check: " << error.what() << "\n";
    return 1;
  }
}
