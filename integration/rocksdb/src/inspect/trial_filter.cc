#include "inspect/trial_filter.h"

#include <rocksdb/table.h>

#include <algorithm>
#include <memory>

#include "bloomline/internal/filter_bits.h"
#include "bloomline/reader.h"
#include "engine/filter_blocks.h"
#include "engine/stock_policy.h"
#include "inspect/filter_footers.h"
#include "policy/key_transform.h"
#include "policy/policy.h"

namespace bloomline::internal {
namespace {

// Small filters vary by chance, so several are built and averaged. Large ones
// have nearly the same bits per key and false-positive rate at any size, so a
// trial's keys are capped.
constexpr uint64_t kLeastTrialKeys = 50'000;
constexpr uint64_t kMostTrialKeys = 1'000'000;

// This many false positives give a rate to about 2%.
constexpr uint64_t kEnoughFalsePositives = 2500;
constexpr uint64_t kMostTrialProbes = 10'000'000;

rocksdb::Slice BytesOf(const uint64_t& number) {
  return {reinterpret_cast<const char*>(&number), sizeof(number)};
}

// Measures the false-positive rate of `block`. The probe keys count down from
// the largest number and trial keys count up from 0, so they never coincide.
double ProbedRate(const rocksdb::FilterPolicy& policy,
                  const rocksdb::Slice& block, uint64_t most_probes) {
  const std::unique_ptr<rocksdb::FilterBitsReader> reader(
      policy.GetFilterBitsReader(block));
  if (reader == nullptr) return 1;
  uint64_t passed = 0;
  uint64_t probes = 0;
  for (; probes < most_probes && passed < kEnoughFalsePositives; ++probes) {
    passed += reader->MayMatch(BytesOf(~probes));
  }
  return static_cast<double>(passed) / static_cast<double>(probes);
}

}  // namespace

FilterQuality TryPolicy(const rocksdb::FilterPolicy& policy,
                        const rocksdb::FilterBuildingContext& context,
                        uint64_t keys) {
  // The trial's keys compare as bytes.
  if (const auto* const ours = policy.CheckedCast<Policy>()) {
    (void)ours->CheckKeyEquality({});
  }
  const std::unique_ptr<rocksdb::FilterBitsBuilder> builder(
      policy.GetBuilderWithContext(context));
  if (builder == nullptr) return {};
  const rocksdb::BlockBasedTableOptions& table = context.table_options;
  const uint64_t most_keys =
      table.partition_filters
          ? builder->ApproximateNumEntries(table.metadata_block_size)
          : kMostTrialKeys;
  keys = std::max<uint64_t>(std::min(keys, most_keys), 1);

  const uint64_t blocks = std::clamp<uint64_t>(kLeastTrialKeys / keys, 1, 32);
  FilterQuality sum = {0, 0};
  for (uint64_t first = 0; first < blocks * keys; first += keys) {
    for (uint64_t i = 0; i < keys; ++i) builder->AddKey(BytesOf(first + i));
    std::unique_ptr<const char[]> owner;
    const rocksdb::Slice block = builder->Finish(&owner);
    Reader ours;
    sum.bytes_per_key +=
        static_cast<double>(block.size()) / static_cast<double>(keys);
    sum.rate += Reader::Open(block.ToStringView(), &ours).ok()
                    ? ours.Info().expected_rate
                    : ProbedRate(policy, block, kMostTrialProbes / blocks);
  }
  const auto count = static_cast<double>(blocks);
  return {sum.bytes_per_key / count, sum.rate / count};
}

rocksdb::Status RateOfFile(const rocksdb::Options& options,
                           const std::string& path,
                           const rocksdb::TableProperties& table,
                           uint64_t probes, double* rate) {
  *rate = 1;
  if (table.filter_size == 0) return rocksdb::Status::OK();

  if (const std::optional<Spec> spec = Spec::OfFilterIn(table)) {
    FooterTotals footers;
    rocksdb::Status status = ReadFilterFooters(
        options, path, TransformId(spec->transform), &footers);
    const auto keys = static_cast<double>(
        std::max({table.num_filter_entries, footers.keys, uint64_t{1}}));
    *rate = 1 - (static_cast<double>(footers.keys) - footers.rate_times_keys) /
                    keys;
    return status;
  }

  double bytes = 0;
  double rate_times_bytes = 0;
  rocksdb::Status status =
      ReadFilterBlocks(options, path, [&](std::string_view block) {
        const auto size = static_cast<double>(block.size());
        bytes += size;
        rate_times_bytes +=
            size * ProbedRate(StockPolicy(), block,
                              1 + probes * block.size() / table.filter_size);
      });
  if (bytes > 0) *rate = rate_times_bytes / bytes;
  return status;
}

}  // namespace bloomline::internal
