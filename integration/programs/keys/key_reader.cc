#include "bloomline/internal/key_reader.h"

#include <utility>

#include "keys/column_reader.h"
#include "keys/found_keys.h"
#include "keys/line_reader.h"
#include "keys/shapes.h"

namespace bloomline::internal {

struct KeyReader::Parts {
  Parts(const std::string& path, const KeyOptions& options)
      : reader(path, options.format == KeyFormat::kNul ? '\0' : '\n'),
        found(options),
        column(options, &found) {}

  LineReader reader;
  std::vector<std::string_view> lines;
  bool at_end = false;
  ShapeCheck shape;
  FoundKeys found;
  ColumnReader column;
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

// Every decision falls at a line or at the end, and never where a read stopped.
void KeyReader::ReadMore() {
  const auto describe = [this](const BadInput& bad) {
    return PlaceOfLine(bad.line) + ": " + bad.what();
  };
  const auto heed = [&](const std::optional<BadInput>& verdict) {
    if (!verdict) return;
    if (options_.use != KeyUse::kAsk) throw BadInput(*verdict);
    suspicion_ = describe(*verdict);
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
    if (!options_.column.empty()) {
      for (const auto text : parts.lines) parts.column.Feed({text, ++number});
      if (parts.at_end) parts.column.Finish();
      return;
    }
    for (const std::string_view text : parts.lines) {
      const Line line = {text, ++number};
      if (!options_.format && !parts.shape.is_done()) {
        heed(parts.shape.Feed(line));
      }
      parts.found.Add(text, line, KeyRole::kCertain);
    }
    if (parts.at_end) heed(parts.shape.Finish());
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
