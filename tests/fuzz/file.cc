#include <algorithm>
#include <vector>

#include "bloomline/files.h"
#include "bloomline/internal/bits.h"
#include "bloomline/internal/key_hash.h"
#include "samples.h"

using bloomline::Filter;
using bloomline::FilterFormat;
using bloomline::internal::Store;

void Fuzz(std::string_view input) {
  bloomline::LoadOptions options = {FilterFormat::kContainer, kMaxBytes};
  Filter opened;
  Filter loaded;
  const std::string path = AsFile(input);
  const bool opens = OpenFile(path, options, &opened).ok();
  Require(opens == MapFile(path, options, &opened).ok());
  Require(opens == LoadFile(path, options, &loaded).ok());
  if (opens) Exercise(loaded, options.format);
  if (input.size() < 64) return;

  // Again past both checksums, which no mutation would get right.
  std::vector<uint8_t> forged(input.begin(), input.end());
  const size_t header =
      std::min<size_t>((32 + 32 * forged[11] + 63) / 64 * 64, forged.size());
  Store<uint64_t>(&forged[16], forged.size());
  Store<uint32_t>(&forged[12], 0);
  Store(&forged[12], static_cast<uint32_t>(XXH3_64bits(forged.data(), header)));
  options.skip_checksum = true;
  const std::string_view bytes(reinterpret_cast<const char*>(forged.data()),
                               forged.size());
  const bool is_valid = Filter::Open(bytes, options, &opened).ok();
  Require(is_valid == Filter::Load(bytes, options, &loaded).ok());
  if (!is_valid) return;
  Exercise(opened, options.format);
  Exercise(loaded, options.format);
}
