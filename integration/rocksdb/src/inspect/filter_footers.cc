#include "inspect/filter_footers.h"

#include "bloomline/reader.h"
#include "engine/filter_blocks.h"

namespace bloomline::internal {

rocksdb::Status ReadFilterFooters(const rocksdb::Options& options,
                                  const std::string& path,
                                  uint32_t transform_id, FooterTotals* totals) {
  return ReadFilterBlocks(options, path, [&](std::string_view block) {
    Reader reader;
    ++(Reader::Open(block, &reader, transform_id).ok()
           ? totals->opened_blocks
           : totals->refused_blocks);
    const BlockInfo info = reader.Info();
    totals->keys += info.key_count;
    totals->rate_times_keys +=
        info.expected_rate * static_cast<double>(info.key_count);
  });
}

}  // namespace bloomline::internal
