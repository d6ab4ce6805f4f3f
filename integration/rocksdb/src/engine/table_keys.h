#ifndef BLOOMLINE_ROCKSDB_SRC_ENGINE_TABLE_KEYS_H_
#define BLOOMLINE_ROCKSDB_SRC_ENGINE_TABLE_KEYS_H_

// Reads the keys of a table through RocksDB's own reader of it.

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/table_reader.h"

namespace bloomline::internal {

// RocksDB's TableReader::Anchor: a user key, and the bytes of the data blocks
// since the one before.
struct KeyAnchor {
  std::string user_key;
  size_t bytes;
};

// For reading a table on behalf of the user's iterator that has `users`.
inline rocksdb::ReadOptions OptionsForOwnRead(
    const rocksdb::ReadOptions& users) {
  rocksdb::ReadOptions read;
  read.fill_cache = false;
  read.total_order_seek = true;
  read.rate_limiter_priority = users.rate_limiter_priority;
#if BLOOMLINE_ROCKSDB_SINCE(8, 2)
  read.io_activity = users.io_activity;
#endif
  return read;
}

// About 128 of them, from the table's index. Empty after an error.
inline std::vector<KeyAnchor> ReadAnchors(TableReader& table,
                                          const rocksdb::ReadOptions& read) {
  std::vector<KeyAnchor> anchors;
  if (!table.ApproximateKeyAnchors(read, reinterpret_cast<Opaque&>(anchors))
           .ok()) {
    anchors.clear();
  }
  return anchors;
}

// Visits the user key of each entry from `low` on, until `visit` returns false.
template <typename Visit>
rocksdb::Status ReadKeys(TableReader& table, const rocksdb::ReadOptions& read,
                         std::string_view low, const Visit& visit) {
  const std::unique_ptr<InternalIterator> entries(table.NewIterator(
      read, nullptr, nullptr, /*skip_filters=*/true, rocksdb::kUncategorized,
      /*compaction_readahead_size=*/0, /*allow_unprepared_value=*/false));
  // The type kTypeValue and the highest sequence number come before any entry.
  entries->Seek(std::string(low) + "\x01\xFF\xFF\xFF\xFF\xFF\xFF\xFF");
  while (entries->Valid() && visit(entries->user_key().ToStringView())) {
    entries->Next();
  }
  return entries->status();
}

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_ENGINE_TABLE_KEYS_H_
