#ifndef BLOOMLINE_LIB_SCANS_RULE_H_
#define BLOOMLINE_LIB_SCANS_RULE_H_

#include <cstddef>
#include <cstring>
#include <string_view>

#include "bloomline/scan.h"
#include "bloomline/sizing.h"

namespace bloomline::internal {

// Parses a text such as "lengths:8+10,rate:0.1%".
Status ParseScanRule(std::string_view text, ScanRule* rule, Sizing* sizing);

// Whether ParseScanRule() can give this rule.
bool IsWellFormed(const ScanRule& rule);

// Cuts `key` to `length`, or pads it with zeros. Either keeps the order of
// keys, so a key between two bounds has its prefix between theirs.
inline void CopyPrefix(std::string_view key, size_t length, char* prefix) {
  const size_t copied = key.copy(prefix, length);
  std::memset(prefix + copied, 0, length - copied);
}

inline size_t CountSharedBytes(std::string_view a, std::string_view b) {
  size_t shared = 0;
  while (shared < a.size() && shared < b.size() && a[shared] == b[shared]) {
    ++shared;
  }
  return shared;
}

}  // namespace bloomline::internal

#endif  // BLOOMLINE_LIB_SCANS_RULE_H_
