#include "subjects/key_set.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "support/random.h"

namespace bloomline::bench {
namespace {

// A big-endian number, which orders the keys, then noise.
void GenerateKey(uint64_t number, size_t size, uint64_t seed,
                 std::string* key) {
  Random random(seed, number);
  key->resize(size);
  uint64_t word = number;
  for (size_t i = 0; i < size; ++i) {
    if (i % 8 == 0 && i > 0) word = random.Next();
    (*key)[i] = static_cast<char>(word >> (56 - i % 8 * 8));
  }
}

}  // namespace

KeySet KeySet::Generate(size_t count, size_t key_size, uint64_t seed) {
  KeySet set;
  set.seed_ = seed;
  std::string key;
  for (uint64_t i = 0; i < count; ++i) {
    GenerateKey(i << 32, key_size, seed, &key);
    set.keys_.Add(key);
  }
  return set;
}

KeySet KeySet::Read(const std::string& path,
                    const internal::KeyOptions& spelling) {
  KeyList unsorted;
  internal::KeyReader reader(path, spelling);
  while (reader.Next()) {
    for (const std::string_view key : reader.keys()) unsorted.Add(key);
    if (unsorted.size() > kMaxKeys) {
      throw std::runtime_error(
          fmt::format("{} has more than {} keys", path, kMaxKeys));
    }
  }
  if (!reader.ok()) throw std::runtime_error(reader.error());
  if (unsorted.size() == 0) throw std::runtime_error(path + " has no keys");

  std::vector<std::string_view> sorted(unsorted.size());
  for (size_t i = 0; i < sorted.size(); ++i) sorted[i] = unsorted[i];
  std::sort(sorted.begin(), sorted.end());
  sorted.erase(std::unique(sorted.begin(), sorted.end()), sorted.end());

  KeySet set;
  set.from_file_ = true;
  for (const std::string_view key : sorted) set.keys_.Add(key);
  return set;
}

void KeySet::Absent(size_t index, uint32_t variant, std::string* key) const {
  if (!from_file_) {
    GenerateKey((index << 32) + variant + 1, keys_[0].size(), seed_, key);
    return;
  }
  key->assign(keys_[index]);
  *key += std::to_string(variant);
  while (IsAmongLaterKeys(index, *key)) *key += '~';
}

// `key` begins with keys_[index], and all keys that do so stand together.
bool KeySet::IsAmongLaterKeys(size_t index, std::string_view key) const {
  size_t low = index + 1;
  if (low == size() || keys_[low] > key) return false;
  for (size_t high = size(); high - low > 1;) {
    const size_t middle = low + (high - low) / 2;
    (keys_[middle] <= key ? low : high) = middle;
  }
  return keys_[low] == key;
}

std::string KeySet::Describe() const {
  const double mean_size =
      static_cast<double>(keys_.bytes()) / static_cast<double>(size());
  return from_file_
             ? fmt::format("keys from a file, of {:.1f} bytes on average",
                           mean_size)
             : fmt::format("generated keys of {} bytes", keys_[0].size());
}

}  // namespace bloomline::bench
