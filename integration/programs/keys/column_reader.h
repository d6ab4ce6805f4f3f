#ifndef BLOOMLINE_PROGRAMS_KEYS_COLUMN_READER_H_
#define BLOOMLINE_PROGRAMS_KEYS_COLUMN_READER_H_

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <utility>

#include "bloomline/internal/key_options.h"
#include "keys/cell_splitter.h"
#include "keys/table_layout.h"

namespace bloomline::internal {

// Turns the lines of a table into the keys of one column. Feed() and Finish()
// may throw BadInput.
class ColumnReader {
 public:
  struct Key {
    std::string cell;
    std::string row;
    uint64_t line;
  };

  explicit ColumnReader(KeyOptions options) : options_(std::move(options)) {}

  void Feed(const Line& line);

  // Call after each batch of lines, and at the end.
  void Finish(bool is_end);

  // The caller takes them from the front.
  std::deque<Key>& keys() { return keys_; }

 private:
  void ReadHead(bool is_all);
  void Read(const Line& line);
  void TakeKeys(const Cells& cells);

  const KeyOptions options_;
  std::deque<std::pair<std::string, uint64_t>>
      head_;  // Until there is a layout.
  size_t rows_in_head_ = 0;
  std::optional<TableLayout> layout_;
  std::optional<CellSplitter> splitter_;
  std::string row_;  // Not empty while a quote is open.
  uint64_t row_line_ = 0;
  std::deque<Key> keys_;
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_PROGRAMS_KEYS_COLUMN_READER_H_
