#include "bloomline/internal/key_reader.h"

#include <utility>

#include "keys/line_reader.h"
#include "keys/shapes.h"
#include "keys/table.h"

namespace bloomline::internal {
namespace {

// A file is judged by this many rows, or by this many lines if most are
// comments.
constexpr size_t kRowsInHead = 100;
constexpr size_t kLinesInHead = 10'000;

constexpr char kOpenQuote[] =
    "a quote is not closed; close it, or if it is text, double it and put its "
    "cell in quotes";

}  // namespace

// Every decision falls at a line or at the end, and never where a read stopped.
struct KeyReader::Parts {
  Parts(const std::string& path, const KeyOptions& its_options)
      : options(its_options),
        reader(path, options.format == KeyFormat::kNul ? '\0' : '\n'),
        found(options) {}

  // A list's keys go out at once, but a table's wait for its layout.
  void Feed(const Line& line) {
    if (options.column.empty()) found.Add(line.text, line, KeyRole::kCertain);
    if (layout) FeedRow(line);
    if (is_judged) return;
    head.emplace_back(line.text);
    const bool is_row = !IsComment(line.text);
    rows_in_head += is_row;
    const bool is_all =
        rows_in_head == kRowsInHead || head.size() == kLinesInHead;
    if (is_all || (is_row && options.separator)) Judge(is_all);
  }

  void Judge(bool is_all) {
    if (options.column.empty()) {
      if (!options.format) suspicion = ShapeOf(head, /*is_list=*/true).refusal;
      if (suspicion && options.use != KeyUse::kAsk) throw BadInput(*suspicion);
    } else {
      layout = FindLayout(options, head, is_all);
      if (!layout) return;
      for (size_t i = 0; i < head.size(); ++i) FeedRow({head[i], i + 1});
    }
    is_judged = true;
  }

  void FeedRow(const Line& line) {
    if (!row.Feed(line, layout->separator) || row.text.size() > kMaxLineBytes) {
      throw BadInput(row.number, kOpenQuote);
    }
    if (!row.is_open) TakeKeys(*layout, row, &found);
  }

  const KeyOptions& options;
  LineReader reader;
  std::vector<std::string_view> lines;
  bool at_end = false;
  Head head;
  size_t rows_in_head = 0;
  bool is_judged = false;
  std::optional<BadInput> suspicion;
  std::optional<TableLayout> layout;
  Row row;
  FoundKeys found;
  size_t first = 0;  // The batch's place in `found`.
};

KeyReader::KeyReader(const std::string& path, KeyOptions options)
    : options_(std::move(options)),
      name_(path == "-" ? "standard input" : path) {
  try {
    if (options_.format == KeyFormat::kNul && !options_.column.empty()) {
      throw BadInput(0, "--column needs lines, so leave out --key-format nul");
    }
    parts_ = std::make_unique<Parts>(path, options_);
  } catch (const BadInput& bad) {
    error_ = name_ + ": " + bad.what();
  }
}

KeyReader::~KeyReader() = default;

bool KeyReader::Next() {
  if (parts_ == nullptr) return false;
  const auto& found = parts_->found.keys();
  size_t& first = parts_->first;
  first += keys_.size();
  while (first == found.size() && ok() && !parts_->at_end) {
    parts_->found.Clear();
    first = 0;
    ReadMore();
  }
  const size_t count = std::min(found.size() - first, kMaxBatch);
  keys_.resize(count);
  lines_.resize(count);
  roles_.resize(count);
  for (size_t i = 0; i < count; ++i) {
    keys_[i] = found[first + i].bytes;
    lines_[i] = found[first + i].row.text;
    roles_[i] = found[first + i].role;
  }
  return count > 0;
}

void KeyReader::ReadMore() {
  const auto describe = [this](const BadInput& bad) {
    return PlaceOfLine(bad.line) + ": " + bad.what();
  };
  Parts& parts = *parts_;
  uint64_t number = parts.reader.lines_read();
  parts.lines.clear();
  try {
    parts.at_end = !parts.reader.Next(kMaxBatch, &parts.lines);
  } catch (const BadInput& bad) {
    error_ = describe(bad);  // Unless an earlier line has one too.
  }
  try {
    for (const auto text : parts.lines) parts.Feed({text, ++number});
    if (parts.at_end && !parts.is_judged) parts.Judge(/*is_all=*/true);
    if (parts.at_end && parts.row.is_open)
      throw BadInput(parts.row.number, kOpenQuote);
    if (parts.suspicion) suspicion_ = describe(*parts.suspicion);
  } catch (const BadInput& bad) {
    error_ = describe(bad);
  }
}

bool KeyReader::drained() const { return parts_->reader.drained(); }

uint64_t KeyReader::bytes_read() const {
  return parts_->reader.source().bytes_read();
}

uint64_t KeyReader::file_size() const {
  return parts_->reader.source().file_size();
}

std::string KeyReader::Place(size_t index) const {
  return PlaceOfLine(parts_->found.keys()[parts_->first + index].row.number);
}

std::string KeyReader::PlaceOfLine(uint64_t number) const {
  if (number == 0) return name_;
  return name_ + (options_.format == KeyFormat::kNul ? ": key " : ": line ") +
         std::to_string(number);
}

}  // namespace bloomline::internal
