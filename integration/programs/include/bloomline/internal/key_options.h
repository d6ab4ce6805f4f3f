#ifndef BLOOMLINE_INTERNAL_KEY_OPTIONS_H_
#define BLOOMLINE_INTERNAL_KEY_OPTIONS_H_

#include <cstdint>
#include <optional>
#include <string>

namespace bloomline::internal {

enum class KeyFormat {
  // A key per line, without its LF, the CRs before that, or a leading
  // byte-order mark. A blank line is the empty key.
  kLines,
  // Each key ends in a NUL byte, as `find -print0` writes them.
  kNul,
  // Lines of hex digits in either case, with or without "0x" or spaces around.
  kHex,
};

// Two separators stand for more than their byte.
inline constexpr char kBlanks = ' ';        // Any run of spaces and tabs.
inline constexpr char kNoSeparator = '\0';  // The table has one column.

// What the keys are read for, which decides what a doubt gives.
enum class KeyUse {
  kExact,  // One key for each line or cell, as an extra one would do harm.
  kAdd,    // Also each other key that a line may hold.
  kAsk,    // Also a key's bare form. No shape keeps a line from its answer.
};

enum class KeyRole : uint8_t {
  kCertain,
  kDoubtful,  // It may be a header or a comment, or not be spelled as meant.
  kExtra,     // Another reading. Under kAsk, it is one of the next other key.
};

// How a file spells its keys.
struct KeyOptions {
  // Empty means kLines, but what is evidently not a key is then refused.
  std::optional<KeyFormat> format;
  // A name in the header, or a number from 1. Empty unless it is a table.
  std::string column = {};
  std::optional<char> separator = {};  // Empty to find it out.
  KeyUse use = KeyUse::kExact;
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_INTERNAL_KEY_OPTIONS_H_
