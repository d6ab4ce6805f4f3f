#ifndef BLOOMLINE_CLI_OPTIONS_OPTIONS_H_
#define BLOOMLINE_CLI_OPTIONS_OPTIONS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "bloomline/filter_options.h"
#include "bloomline/internal/key_options.h"
#include "options/kinds.h"

namespace bloomline::cli {

// As in grep.
enum class Exit { kSuccess = 0, kNothingSelected = 1, kError = 2 };

inline Exit ExitFor(bool ok) { return ok ? Exit::kSuccess : Exit::kError; }

// The command line. Each command reads only its own part.
struct Options {
  std::string file;
  std::vector<std::string> merged_files;
  std::vector<std::string> specs;
  std::vector<std::string> key_files = {"-"};
  internal::KeyOptions keys;
  bool strict = false;  // Refuse what would get a warning.

  std::optional<Kind> kind;
  std::optional<uint64_t> capacity;
  std::optional<double> rate;
  std::optional<uint64_t> min_keys;

  std::optional<FilterFormat> format;
  std::optional<bool> lz4;
  uint64_t max_bytes = kDefaultMaxFilterBytes;
  bool skip_checksum = false;
  bool map = false;
  bool force = false;  // Replace an output whose content would be lost.

  bool invert = false;
  bool count = false;
  bool quiet = false;
  bool json = false;

  bool approximate = false;
  std::string temp_dir;
};

inline constexpr double kDefaultRate = 0.01;
inline constexpr double kDefaultDedupeRate = 0.0001;

}  // namespace bloomline::cli

#endif  // BLOOMLINE_CLI_OPTIONS_OPTIONS_H_
