#ifndef BLOOMLINE_BENCH_SEEKS_SEEK_OPTIONS_H_
#define BLOOMLINE_BENCH_SEEKS_SEEK_OPTIONS_H_

// The stores and the scans that `seeks` can measure, and its arguments.

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "support/report.h"

namespace bloomline::bench {

enum class SeekKeys { kHashed, kFlink, kDevice, kWords, kPaths };

struct SeekShape {
  const char* name;
  const char* summary;
  SeekKeys keys;
  // For a prefix extractor. 0 if the prefixes have no fixed length.
  size_t prefix_length = 0;
  bool is_timed = false;
  bool is_universal = false;
  bool has_writes = false;
};

inline constexpr SeekShape kSeekShapes[] = {
    {"hashed", "Hashed keys", SeekKeys::kHashed, 0, /*is_timed=*/true},
    {"writes", "Hashed keys, with an overwrite for each seek",
     SeekKeys::kHashed, 0, false, false, /*has_writes=*/true},
    {"universal", "Hashed keys under universal compaction", SeekKeys::kHashed,
     0, false, /*is_universal=*/true},
    {"flink", "A Flink map's keys", SeekKeys::kFlink, 11},
    {"device", "Device and time", SeekKeys::kDevice, 8},
    {"words", "user:WORD/postN", SeekKeys::kWords, 0, /*is_timed=*/true},
    {"paths", "File paths", SeekKeys::kPaths}};

struct SeekScan {
  const char* name;
  size_t most_rows;
  bool is_prefix;
  bool is_bounded;
  Metric reads;
  Metric kib;
  Metric worst_window;
  Metric settling;
};

// `id` and `label` are literals, as a Metric needs.
#define BLOOMLINE_SEEK_METRICS(id, label)                           \
  {id "_reads", label ": block reads", 3}, {id "_kib", "  KiB", 2}, \
      {id "_worst_window", "  worst window", 3}, {                  \
    id "_settling_scans", "  scans to settle", 0                    \
  }

inline constexpr SeekScan kSeekScans[] = {
    {"seek", 1, false, false, BLOOMLINE_SEEK_METRICS("seek", "Seek")},
    {"next10", 11, false, false,
     BLOOMLINE_SEEK_METRICS("next10", "Seek and 10 Next")},
    {"next50", 51, false, false,
     BLOOMLINE_SEEK_METRICS("next50", "Seek and 50 Next")},
    {"prefix", 50, true, false,
     BLOOMLINE_SEEK_METRICS("prefix", "a prefix, no bound")},
    {"bounded", 50, true, true,
     BLOOMLINE_SEEK_METRICS("bounded", "a prefix, upper bound")}};

#undef BLOOMLINE_SEEK_METRICS

// Among the names of scans, this one asks for the table of CPU times.
inline constexpr char kTimedScans[] = "cpu";

inline constexpr char kSeekPeer[] = "ribbonfilter:10:-1";
inline constexpr char kSeekBudget[] = "bloomline.budget";

struct SeekOptions {
  std::string writer = kSeekPeer;  // The policy under which stores are loaded.
  uint64_t keys = 2'000'000;
  size_t memory = 0;  // 0 for two bytes a row.
  size_t lookups = 20'000;
  size_t windows = 12;  // The command scales this default with `keys`.
  std::vector<std::string> shapes;  // Empty for all.
  std::vector<std::string> scans;   // Empty for all.
  std::string word_file = "/usr/share/dict/words";
  std::string path_file;  // Empty for paths made of words.
  std::string folder;     // Empty for the system's temporary folder.
  uint64_t seed = 1;
};

}  // namespace bloomline::bench

#endif  // BLOOMLINE_BENCH_SEEKS_SEEK_OPTIONS_H_
