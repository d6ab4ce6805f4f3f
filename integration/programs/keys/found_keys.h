#ifndef BLOOMLINE_PROGRAMS_KEYS_FOUND_KEYS_H_
#define BLOOMLINE_PROGRAMS_KEYS_FOUND_KEYS_H_

#include <deque>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "bloomline/internal/key_options.h"
#include "keys/row.h"

namespace bloomline::internal {

// Turns lines and cells into keys, with the extra ones that a doubt calls for.
class FoundKeys {
 public:
  struct Key {
    std::string_view bytes;
    Line row;
    KeyRole role;
  };

  explicit FoundKeys(KeyOptions options) : options_(std::move(options)) {}

  // Both views must last until Clear(). Throws BadInput if a certain key would
  // not match what its user types.
  void Add(std::string_view text, const Line& row, KeyRole role);

  // For a row whose key may be in any of its cells, which become extra keys.
  void AddEach(const Cells& cells, const Line& row,
               std::string_view except = "");

  // A copy that lasts until Clear().
  std::string_view Keep(std::string_view text) {
    return texts_.emplace_back(text);
  }

  KeyUse use() const { return options_.use; }
  const std::vector<Key>& keys() const { return keys_; }

  void Clear() {
    keys_.clear();
    texts_.clear();
  }

 private:
  void AddHex(std::string_view text, const Line& row, KeyRole role);
  KeyRole AddReadings(std::string_view text, const Line& row, KeyRole role,
                      int signs);

  const KeyOptions options_;
  std::vector<Key> keys_;
  std::deque<std::string> texts_;
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_PROGRAMS_KEYS_FOUND_KEYS_H_
