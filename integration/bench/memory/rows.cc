#include "memory/rows.h"

#include "engine/database.h"
#include "support/big_endian.h"
#include "support/random.h"

namespace bloomline::bench {
namespace {

// 32 bytes that look like a hash.
std::string HashKeyOf(uint64_t row, uint64_t rows, bool is_present) {
  Random random(row, /*stream=*/1);
  const uint64_t stride = UINT64_MAX / rows;
  std::string key;
  key.reserve(32);
  key += BigEndianBytes(row * stride + random.Below(stride));
  key += BigEndianBytes(random.Next());
  key += BigEndianBytes(random.Next());
  return key += BigEndianBytes(random.Next() + (is_present ? 0 : 1));
}

constexpr uint64_t kSubfolders = 12;

// Its first letter makes it sort by its `place` in its folder. Every second
// letter is left for absent names.
void AppendName(uint64_t place, bool is_present, Random random,
                std::string* path) {
  *path += static_cast<char>('a' + 2 * place + (is_present ? 0 : 1));
  for (uint64_t letters = 3 + random.Below(7); letters > 0; --letters) {
    *path += static_cast<char>('a' + random.Below(26));
  }
}

// The folders of the lowest level are numbered in order.
std::string FolderOf(uint64_t folder, uint64_t folders, bool is_present) {
  uint64_t span = 1;  // The lowest folders under each one of the present level.
  while (span * kSubfolders < folders) span *= kSubfolders;
  std::string path;
  for (; span > 0; span /= kSubfolders) {
    path += '/';
    AppendName(folder / span % kSubfolders, is_present || span > 1,
               Random(folder / span, span), &path);
  }
  return path += '/';
}

// SQL engines start a key with the number of its table or index. Half the ids
// are unused, as after deletions.
std::string SqlKeyOf(uint64_t table, uint64_t row, bool is_present) {
  const uint64_t gap = Random(row, table).Below(2) ^ (is_present ? 0 : 1);
  return 't' + BigEndianBytes(table) + "_r" + BigEndianBytes(2 * row + gap);
}

}  // namespace

std::vector<FamilyRows> FamilyRows::Of(Schema schema, uint64_t keys) {
  if (schema == Schema::kHashed) return {{"default", Keys::kHashes, keys, 100}};
  if (schema == Schema::kPaths) return {{"default", Keys::kPaths, keys, 100}};
  return {{"default", Keys::kRecords, keys / 3, 200},
          {"unique", Keys::kHashes, keys / 3, 8},
          {"secondary", Keys::kSecondaryIndex, keys / 3, 8}};
}

std::string FamilyRows::Prefix(uint64_t row, bool is_present) const {
  return keys_ == Keys::kPaths
             ? FolderOf(row / kRowsPerPrefix, size_ / kRowsPerPrefix,
                        is_present)
             : SqlKeyOf(/*table=*/2, row / kRowsPerPrefix, is_present);
}

std::string FamilyRows::Key(uint64_t row, bool is_present) const {
  if (keys_ == Keys::kHashes) return HashKeyOf(row, size_, is_present);
  if (keys_ == Keys::kRecords) return SqlKeyOf(/*table=*/1, row, is_present);
  std::string key = Prefix(row, /*is_present=*/true);
  Random random(row, /*stream=*/1);
  const uint64_t place = row % kRowsPerPrefix;
  if (keys_ == Keys::kPaths) {
    AppendName(place, is_present, random, &key);
    return key + ".json";
  }
  // The id of a record that has this value in the indexed column.
  const uint64_t stride = size_ / kRowsPerPrefix;
  return key + BigEndianBytes(2 * (place * stride + random.Below(stride)) +
                              (is_present ? 0 : 1));
}

void FamilyRows::ValueOf(uint64_t row, std::string* value) const {
  MakeValue(row, value_bytes_, value);
}

}  // namespace bloomline::bench
