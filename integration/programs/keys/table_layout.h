#ifndef BLOOMLINE_PROGRAMS_KEYS_TABLE_LAYOUT_H_
#define BLOOMLINE_PROGRAMS_KEYS_TABLE_LAYOUT_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bloomline/internal/key_options.h"
#include "keys/text.h"

namespace bloomline::internal {

// Where a table's keys are.
struct TableLayout {
  char separator = kNoSeparator;
  size_t column = 0;        // From 0.
  size_t width = 1;         // The cells of a whole row.
  uint64_t first_line = 1;  // The lines before are its title and header.
};

// Whether it is an IP address, as starts each row of a hosts file.
bool IsAddress(const std::string& cell);

// Blank, or a comment that cannot be a row: "#" and then a space or more "#".
bool IsNoRow(std::string_view line);

// From the first lines that may be rows. Empty if more are needed, unless
// `is_all`. Throws BadInput if the table lacks the column, or is ambiguous.
std::optional<TableLayout> FindLayout(const KeyOptions& options,
                                      const std::vector<Line>& head,
                                      bool is_all);

}  // namespace bloomline::internal

#endif  // BLOOMLINE_PROGRAMS_KEYS_TABLE_LAYOUT_H_
