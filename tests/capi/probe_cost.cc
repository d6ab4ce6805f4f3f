// Times each probe through libbloomline.so beside the same probe in C++. The
// filter and the keys stay in cache, where the boundary weighs the most.

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#include "bloomline/bloomline.h"
#include "bloomline/builder.h"
#include "bloomline/hash.h"
#include "bloomline/reader.h"

namespace {

constexpr size_t kAddedKeys = 100'000;
constexpr size_t kProbedKeys = 8192;
constexpr size_t kKeyBytes = 24;
constexpr size_t kBatch = 32;
constexpr size_t kRounds = 1001;

std::string Key(size_t number) {
  std::string key = std::to_string(number);
  key.insert(0, kKeyBytes - key.size(), '0');
  return key;
}

// The same keys in the form that each call takes. Half of them were added.
struct Lookups {
  Lookups() {
    for (size_t i = 0; i < kProbedKeys; ++i) {
      bytes += Key(i % 2 * kAddedKeys + i);
    }
    for (size_t i = 0; i < kProbedKeys; ++i) {
      views.emplace_back(&bytes[i * kKeyBytes], kKeyBytes);
      pointers.push_back(views[i].data());
      sizes.push_back(kKeyBytes);
      hashes.push_back(bloomline::Hash(views[i]));
    }
  }

  std::string bytes;
  std::vector<std::string_view> views;
  std::vector<const char*> pointers;
  std::vector<size_t> sizes;
  std::vector<uint64_t> hashes;
};

void Require(bool ok, const char* cause) {
  if (ok) return;
  std::fprintf(stderr, "capi_probe_cost: %s\n", cause);
  std::exit(EXIT_FAILURE);
}

// `probe(i, out)` writes the answers for kStep keys from the i-th on.
template <size_t kStep, typename Probe>
__attribute__((noinline, aligned(64))) double NanosPerKey(Probe probe,
                                                          bool* answers) {
  const auto start = std::chrono::steady_clock::now();
  for (size_t i = 0; i < kProbedKeys; i += kStep) probe(i, answers + i);
  const std::chrono::duration<double, std::nano> elapsed =
      std::chrono::steady_clock::now() - start;
  return elapsed.count() / kProbedKeys;
}

double Median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

// The two take turns, so that a noisy machine slows both alike.
template <size_t kStep, typename CppProbe, typename CProbe>
void Compare(const char* layout, const char* call, CppProbe cpp, CProbe c) {
  std::vector<double> cpp_times, c_times;
  bool cpp_answers[kProbedKeys], c_answers[kProbedKeys];
  for (size_t round = 0; round < kRounds; ++round) {
    cpp_times.push_back(NanosPerKey<kStep>(cpp, cpp_answers));
    c_times.push_back(NanosPerKey<kStep>(c, c_answers));
  }
  Require(std::equal(c_answers, c_answers + kProbedKeys, cpp_answers),
          "C and C++ gave different answers");
  const double cpp_time = Median(cpp_times);
  const double c_time = Median(c_times);
  std::printf("%-8s %-14s %6.2f %6.2f %+6.1f%%\n", layout, call, cpp_time,
              c_time, 100 * (c_time / cpp_time - 1));
}

std::string BuildBlock(bloomline::Layout layout) {
  bloomline::Sizing sizing;
  bloomline::Status status = bloomline::Sizing::ForRate(layout, 0.01, &sizing);
  Require(status.ok(), status.message());
  bloomline::Builder builder(sizing);
  for (size_t i = 0; i < kAddedKeys; ++i) builder.Add(Key(i));
  std::string block;
  status = builder.Finish(&block);
  Require(status.ok(), status.message());
  return block;
}

void CompareCalls(const char* name, bloomline::Layout layout) {
  const std::string block = BuildBlock(layout);
  bloomline::Reader cpp;
  bloomline_reader c;
  Require(bloomline::Reader::Open(block, &cpp).ok() &&
              bloomline_reader_open(block.data(), block.size(), 0, &c,
                                    nullptr) == BLOOMLINE_OK,
          "the block does not open");
  const Lookups lookups;
  const std::string_view* views = lookups.views.data();
  const char* const* pointers = lookups.pointers.data();
  const size_t* sizes = lookups.sizes.data();
  const uint64_t* hashes = lookups.hashes.data();

  Compare<1>(
      name, "key",
      [&cpp, views](size_t i, bool* out) { *out = cpp.MayContain(views[i]); },
      [&c, views](size_t i, bool* out) {
        *out =
            bloomline_reader_may_contain(&c, views[i].data(), views[i].size());
      });
  Compare<1>(
      name, "hash",
      [&cpp, hashes](size_t i, bool* out) {
        *out = cpp.MayContainHash(hashes[i]);
      },
      [&c, hashes](size_t i, bool* out) {
        *out = bloomline_reader_may_contain_hash(&c, hashes[i]);
      });
  Compare<kBatch>(
      name, "32 keys",
      [&](size_t i, bool* out) { cpp.MayContainBatch(views + i, kBatch, out); },
      [&](size_t i, bool* out) {
        bloomline_reader_may_contain_batch(&c, pointers + i, sizes + i, kBatch,
                                           out);
      });
  Compare<kBatch>(
      name, "32 hashes",
      [&](size_t i, bool* out) {
        cpp.MayContainHashBatch(hashes + i, kBatch, out);
      },
      [&](size_t i, bool* out) {
        bloomline_reader_may_contain_hash_batch(&c, hashes + i, kBatch, out);
      });
}

}  // namespace

int main() {
  std::printf("Median ns per key on the %s path\n%-8s %-14s %6s %6s %7s\n",
              bloomline_instruction_set(), "layout", "probe", "C++", "C",
              "extra");
  CompareCalls("bloom", bloomline::Layout::kBloom);
  CompareCalls("compact", bloomline::Layout::kCompact);
}
