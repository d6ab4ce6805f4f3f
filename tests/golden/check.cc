// Checks that every code path of this CPU reads the golden blocks, and that all
// of them write the same bytes, which are those of writer_digests.txt. It needs
// only the standard library, so that it can be cross-compiled and emulated.
//
//   golden_check FOLDER [INSTRUCTION_SET]
//
// INSTRUCTION_SET is the one that must be active.

#include <algorithm>
#include <iostream>

#include "bloomline/hash.h"
#include "bloomline/scan.h"
#include "bloomline/version.h"
#include "golden/cases.h"
#include "lib/code_path.h"

namespace bloomline::test {
namespace {

void Require(bool holds, const std::string& failure) {
  if (!holds) throw std::runtime_error(failure);
}

std::string DigestLine(const std::string& name, const std::string& bytes) {
  std::ostringstream line;
  line << name << ": " << bytes.size() << " bytes, " << std::hex << Hash(bytes)
       << "\n";
  return line.str();
}

void CheckReading(const GoldenCase& golden, const std::string& folder) {
  std::vector<std::string> owned(golden.keys + kGoldenAbsentKeys);
  for (size_t i = 0; i < owned.size(); ++i) owned[i] = GoldenKey(i);
  const std::vector<std::string_view> keys(owned.begin(), owned.end());
  const std::string block = golden.Read(folder);
  for (const CodePath& path : CodePath::All()) {
    const std::string where = path.name() + ", " + golden.name + ": ";
    const std::string answers = path.Answers(block, keys, golden.key_transform);
    Require(answers.find('0') >= golden.keys, where + "a key is lost");
    const size_t false_positives =
        std::count(answers.begin(), answers.end(), '1') - golden.keys;
    Require(false_positives == golden.false_positives,
            where + std::to_string(false_positives) + " false positives");
  }
}

// Returns a line of writer_digests.txt.
std::string CheckScanFilter(const GoldenScan& golden,
                            const std::string& folder) {
  const std::string where = golden.file + std::string(": ");
  const std::string filter = ReadGolden(folder, golden.file);
  ScanReader reader;
  Require(ScanReader::Open(filter, &reader).ok(), where + "refused");
  ScanBuilder builder(golden.rule);
  for (size_t i = 0; i < golden.keys; ++i) {
    const std::string key = GoldenScanKey(i);
    builder.Add(key);
    Require(
        reader.MayContainPrefix(key) && reader.MayContainRange(key, key + '\0'),
        where + "a key is lost");
  }
  size_t matches = 0;
  for (size_t i = 0; i < kGoldenAbsentKeys; ++i) {
    matches += reader.MayContainPrefix(GoldenScanKey(golden.keys + i));
  }
  Require(matches == golden.matches,
          where + std::to_string(matches) + " matches");

  std::string written;
  Require(builder.Finish(&written).ok(), where + "cannot be built");
  return DigestLine(golden.file, written);
}

// Returns a line of writer_digests.txt, once all paths have agreed on the
// block.
std::string Digest(const std::string& name, const Recipe& recipe,
                   const Hashes& hashes) {
  Hashes probed = hashes;
  for (uint64_t hash : RandomHashes(1000, kAbsentSeed)) probed.push_back(hash);
  const CodePath portable = CodePath::All().back();
  const std::string block = portable.Build(recipe, hashes);
  const std::string answers = portable.Answers(block, probed);
  Require(answers.find('0') >= hashes.size(), name + ": a key is lost");
  for (const CodePath& path : CodePath::All()) {
    Require(path.Build(recipe, hashes) == block,
            name + ": " + path.name() + " writes other bytes");
    Require(path.Answers(block, probed) == answers,
            name + ": " + path.name() + " gives other answers");
  }
  return DigestLine(name, block);
}

std::string WriterDigests() {
  std::string lines;
  // So full that an absent key often fails on one probe alone.
  for (uint32_t probes = 1; probes <= 24; ++probes) {
    lines +=
        Digest("bloom, probes " + std::to_string(probes),
               BloomRecipe(probes * 500, probes), RandomHashes(999, probes));
  }
  for (uint32_t bits = 1; bits <= 30; ++bits) {
    const uint32_t width = bits << 16 | bits * 2111;
    lines += Digest("compact, bits " + std::to_string(bits),
                    CompactRecipe(width, width), RandomHashes(bits * 97, bits));
  }
  // Paths differ in how many chains they solve at once, and so in where a
  // layer's last call to the solver ends.
  const Recipe compact = CompactRecipe(0x38000, 0x38000);
  for (uint32_t keys = 0; keys < 100'000; keys += 1 + keys / 3) {
    lines += Digest("compact, keys " + std::to_string(keys), compact,
                    RandomHashes(keys, keys));
  }
  lines += Digest("compact, in Bloom's memory",
                  CompactRecipe(0x6B852, 0x9E000, BloomRecipe(10000, 6)),
                  RandomHashes(1000));
  // Overfull and empty buckets, and rows that repeat.
  Hashes uneven = RandomHashes(40'000);
  for (size_t i = 0; i < uneven.size(); i += 3) uneven[i] >>= 2;
  for (size_t i = 0; i < 30; ++i) uneven.push_back(uneven[i]);
  return lines + Digest("compact, uneven", compact, uneven);
}

// Shows that the rate model gives the same bits on every platform.
std::string SizingDigests() {
  std::ostringstream lines;
  for (Layout layout : {Layout::kBloom, Layout::kCompact}) {
    std::ostringstream all;
    all << std::hexfloat;
    const auto add = [&](const Sizing& sizing) {
      all << sizing.rate() << sizing.bits_per_key()
          << sizing.ForRun(SortedRun::kLast).rate();
    };
    Sizing sizing;
    for (double rate = Sizing::kMaxRate;
         Sizing::ForRate(layout, rate, &sizing).ok(); rate *= 0.99)
      add(sizing);
    for (int eighths = 8;
         Sizing::ForBitsPerKey(layout, eighths / 8.0, &sizing).ok(); ++eighths)
      add(sizing);
    lines << "sizings, layout " << static_cast<int>(layout) << ": " << std::hex
          << Hash(all.str()) << "\n";
  }
  return lines.str();
}

void CheckWriting(const std::string& folder) {
  std::string digests = SizingDigests() + WriterDigests();
  for (const GoldenScan& golden : kGoldenScans) {
    digests += CheckScanFilter(golden, folder);
  }
  std::ostringstream recorded;
  recorded << std::ifstream(folder + "/writer_digests.txt").rdbuf();
  if (recorded.str() == digests) return;
  std::ofstream("writer_digests.new") << digests;
  throw std::runtime_error(
      "the writer's output has changed. If that is meant, replace "
      "writer_digests.txt with writer_digests.new from the current folder");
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
    for (const GoldenCase& golden : kGoldenCases) CheckReading(golden, argv[1]);
    CheckWriting(argv[1]);
    for (const CodePath& path : CodePath::All())
      std::cout << path.name() << ": ok\n";
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "golden_check: " << error.what() << "\n";
    return 1;
  }
}
