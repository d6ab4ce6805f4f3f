#include "seeks/seek_rows.h"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <stdexcept>

#include "support/big_endian.h"
#include "support/progress.h"

namespace bloomline::bench {
namespace {

using Strings = std::vector<std::string>;

constexpr size_t kRowsPerPrefix = 3;

std::string AnyHash(Random& random) {
  const std::string first = BigEndianBytes(random.Next());
  return first + BigEndianBytes(random.Next());
}

void SortDistinct(Strings* strings) {
  if (!std::is_sorted(strings->begin(), strings->end())) {
    std::sort(strings->begin(), strings->end());
  }
  strings->erase(std::unique(strings->begin(), strings->end()), strings->end());
}

Strings DistinctLines(const std::string& path, const char* option) {
  std::ifstream file(path);
  Strings lines;
  for (std::string line; std::getline(file, line);) {
    if (!line.empty() && line.back() == '\r') line.pop_back();
    if (!line.empty()) lines.push_back(line);
  }
  if (lines.empty()) {
    throw std::runtime_error(
        fmt::format("cannot read a line from {}: see {}", path, option));
  }
  SortDistinct(&lines);
  return lines;
}

const std::string& AnyOf(const Strings& strings, Random& random) {
  return strings[random.Below(strings.size())];
}

// Makes twice the prefixes that `keys` rows need, and gives rows to half.
template <typename NextPrefix, typename NextSuffix>
SeekRows RowsUnderPrefixes(uint64_t keys, Random& random,
                           NextPrefix next_prefix, NextSuffix next_suffix) {
  SeekRows rows;
  rows.prefixes.resize(2 * keys / kRowsPerPrefix);
  std::generate(rows.prefixes.begin(), rows.prefixes.end(), next_prefix);
  SortDistinct(&rows.prefixes);
  size_t left = rows.prefixes.size();
  size_t wanted = left / 2;
  Strings suffixes(kRowsPerPrefix);
  for (const std::string& prefix : rows.prefixes) {
    if (random.Below(left--) >= wanted) continue;
    --wanted;
    std::generate(suffixes.begin(), suffixes.end(), next_suffix);
    std::sort(suffixes.begin(), suffixes.end());
    for (const std::string& suffix : suffixes) {
      rows.keys.push_back(prefix + suffix);
    }
  }
  return rows;
}

// A key group, a stream's key, an empty namespace, and then the map's key.
SeekRows FlinkRows(uint64_t keys, Random& random) {
  constexpr uint64_t kKeyGroups = 128;
  uint64_t id = 0;
  return RowsUnderPrefixes(
      keys, random,
      [&] {
        return BigEndianBytes(random.Below(kKeyGroups), 2) +
               BigEndianBytes(++id) + '\0';
      },
      [&] { return BigEndianBytes(random.Below(keys)); });
}

// A 48-bit address, and a time in milliseconds within one month.
SeekRows DeviceRows(uint64_t keys, Random& random) {
  return RowsUnderPrefixes(
      keys, random, [&] { return BigEndianBytes(random.Next() >> 16); },
      [&] {
        return BigEndianBytes(1'700'000'000'000 + random.Below(2'592'000'000));
      });
}

// Each word is used once in random order, and after that joined to another.
SeekRows WordRows(uint64_t keys, Strings words, Random& random) {
  size_t unused = words.size();
  return RowsUnderPrefixes(
      keys, random,
      [&] {
        if (unused == 0) {
          const std::string& first = AnyOf(words, random);
          return "user:" + first + AnyOf(words, random) + '/';
        }
        std::swap(words[random.Below(unused)], words[unused - 1]);
        return "user:" + words[--unused] + '/';
      },
      [&] { return fmt::format("post{}", random.Below(10'000)); });
}

// Walks a tree whose folders have about four children, three to six deep.
SeekRows GeneratedPathRows(uint64_t keys, const Strings& words,
                           Random& random) {
  const Strings endings = {".c", ".h", ".html", ".jpg", ".json", ".txt"};
  Strings open = {"/"};  // The path of each folder, from the root down.
  return RowsUnderPrefixes(
      keys, random,
      [&] {
        while (open.size() > 1 && random.Below(4) == 0) open.pop_back();
        const size_t depth = 3 + random.Below(4);
        while (open.size() < depth) {
          open.push_back(open.back() + AnyOf(words, random) + '/');
        }
        return open.back() + AnyOf(words, random) + '/';
      },
      [&] {
        const std::string& name = AnyOf(words, random);
        return name + AnyOf(endings, random);
      });
}

// The prefixes are the folders that have no subfolder. Half lose their files.
SeekRows ListedPathRows(uint64_t keys, const Strings& paths, Random& random) {
  const auto folder_of = [](const std::string& path) {
    return path.substr(0, path.rfind('/') + 1);
  };
  SeekRows rows;
  for (auto first = paths.begin();
       first != paths.end() && rows.keys.size() < keys;) {
    const std::string folder = folder_of(*first);
    const auto is_inside = [&](const std::string& path) {
      return path.rfind(folder, 0) == 0;
    };
    const auto end = std::find_if(first, paths.end(), [&](const auto& path) {
      return folder_of(path) != folder;
    });
    const bool is_leaf = !folder.empty() &&
                         (first == paths.begin() || !is_inside(first[-1])) &&
                         (end == paths.end() || !is_inside(*end));
    if (is_leaf) rows.prefixes.push_back(folder);
    if (!is_leaf || random.Below(2) == 0) {
      rows.keys.insert(rows.keys.end(), first, end);
    }
    first = end;
  }
  if (rows.prefixes.empty()) {
    throw std::runtime_error("--path-file names no file in a folder");
  }
  return rows;
}

SeekRows UnsortedRows(SeekKeys kind, const SeekOptions& options) {
  Random random(options.seed, /*stream=*/1);
  const uint64_t keys = options.keys;
  const auto words = [&] {
    return DistinctLines(options.word_file, "--word-file");
  };
  if (kind == SeekKeys::kFlink) return FlinkRows(keys, random);
  if (kind == SeekKeys::kDevice) return DeviceRows(keys, random);
  if (kind == SeekKeys::kWords) return WordRows(keys, words(), random);
  if (kind == SeekKeys::kPaths) {
    if (options.path_file.empty()) {
      return GeneratedPathRows(keys, words(), random);
    }
    return ListedPathRows(keys, DistinctLines(options.path_file, "--path-file"),
                          random);
  }
  SeekRows rows;
  while (rows.keys.size() < keys) rows.keys.push_back(AnyHash(random));
  return rows;
}

}  // namespace

SeekRows SeekRows::Make(SeekKeys kind, const SeekOptions& options) {
  ShowProgress("Preparing the keys");
  SeekRows rows = UnsortedRows(kind, options);
  SortDistinct(&rows.keys);
  if (rows.keys.size() < 1000) {
    throw std::runtime_error("the words or paths make fewer than 1000 rows");
  }
  return rows;
}

std::string SeekRows::AnyTarget(Random& random) const {
  return prefixes.empty() ? AnyHash(random) : AnyOf(prefixes, random);
}

}  // namespace bloomline::bench
