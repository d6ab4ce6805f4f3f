#include "policy/policy.h"

#include <rocksdb/comparator.h>
#include <rocksdb/env.h>

#include <algorithm>
#include <new>
#include <utility>
#include <vector>

#include "bloomline/rocksdb_report.h"
#include "engine/stock_policy.h"
#include "engine/table_options.h"
#include "policy/bits_builder.h"
#include "policy/bits_reader.h"

namespace bloomline {
namespace internal {
namespace {

// RocksDB's comparators for timestamps and for Java leave the method at its
// default. But filters see keys without timestamps, and compare those as bytes.
bool EqualKeysHaveEqualBytes(const rocksdb::Comparator& comparator) {
  constexpr std::string_view kBytewise[] = {
      "leveldb.BytewiseComparator.u64ts",
      "rocksdb.ReverseBytewiseComparator.u64ts",
      "rocksdb.java.BytewiseComparator",
      "rocksdb.java.ReverseBytewiseComparator"};
  return !comparator.CanKeysWithDifferentByteContentsBeEqual() ||
         std::find(std::begin(kBytewise), std::end(kBytewise),
                   comparator.Name()) != std::end(kBytewise);
}

}  // namespace

Policy::Policy(std::string text, Spec spec, const NamedTransform* transform)
    : text_(std::move(text)), spec_(std::move(spec)), transform_(transform) {}

rocksdb::Status Policy::Make(const std::string& text,
                             std::unique_ptr<const Policy>* policy) {
  Spec spec;
  rocksdb::Status status = Spec::Parse(text, &spec);
  if (!status.ok()) return status;

  const NamedTransform* transform = FindTransform(spec.transform);
  if (transform == nullptr && !spec.transform.empty()) {
    return rocksdb::Status::InvalidArgument(
        "key transform '" + spec.transform + "' is not registered",
        "call bloomline::RegisterKeyTransform() first");
  }
  policy->reset(new Policy(text, std::move(spec), transform));
  return status;
}

const Policy* Policy::Of(const rocksdb::BlockBasedTableOptions* options) {
  return options != nullptr && options->filter_policy != nullptr
             ? options->filter_policy->CheckedCast<Policy>()
             : nullptr;
}

const char* Policy::CompatibilityName() const {
  return StockPolicy().CompatibilityName();
}

rocksdb::FilterBitsBuilder* Policy::GetBuilderWithContext(
    const rocksdb::FilterBuildingContext& context) const {
  if (spec_.allowance) return NewAverageBuilder(context, kNoUseBudget);
  const std::optional<Sizing>& sizing = spec_.SizingFor(context);
  return sizing ? NewBuilder(context, *sizing, *sizing) : nullptr;
}

rocksdb::FilterBitsBuilder* Policy::NewBuilder(
    const rocksdb::FilterBuildingContext& context, const Sizing& sizing,
    const Sizing& partition_sizing) const noexcept try {
  return new BitsBuilder(context, sizing, partition_sizing, transform_, tally_);
} catch (const std::bad_alloc&) {
  return nullptr;
}

rocksdb::FilterBitsBuilder* Policy::NewAverageBuilder(
    const rocksdb::FilterBuildingContext& context,
    const char* reason) const noexcept try {
  const Sizing& average = *spec_.base.last_run;
  if (context.info_log != nullptr && !has_logged_average_.exchange(true)) {
    rocksdb::Log(
        rocksdb::WARN_LEVEL, context.info_log,
        "%s cannot resize filters, and gives each %.1f bits per key: %s",
        Name(), average.bits_per_key(), reason);
  }
  return NewBuilder(context, average, average);
} catch (const std::bad_alloc&) {
  return nullptr;
}

rocksdb::FilterBitsReader* Policy::GetFilterBitsReader(
    const rocksdb::Slice& block) const {
  return NewBitsReader(block, transform_);
}

rocksdb::Status Policy::CheckKeyEquality(
    const rocksdb::ColumnFamilyOptions& family) const {
  if (EqualKeysHaveEqualBytes(*family.comparator)) return rocksdb::Status::OK();
  const std::string comparator = family.comparator->Name();
  if (!spec_.names_transform) {
    return rocksdb::Status::InvalidArgument(
        "the comparator '" + comparator +
            "' may find different bytes equal, and a filter would then miss "
            "keys",
        "add ,transform:NAME to '" + text_ +
            "', or ,transform:none if equal keys always have equal bytes");
  }
  if (transform_ != nullptr && family.memtable_prefix_bloom_size_ratio > 0 &&
      (family.memtable_whole_key_filtering || family.prefix_extractor)) {
    return rocksdb::Status::InvalidArgument(
        "RocksDB's memtable Bloom filter knows no key transform, and would "
        "miss keys under the comparator '" +
            comparator + "'",
        "set memtable_prefix_bloom_size_ratio to 0");
  }
  return rocksdb::Status::OK();
}

rocksdb::Status Policy::CheckReplacing(
    const rocksdb::BlockBasedTableOptions& options) const {
  const Policy* const earlier = Of(&options);
  if (earlier == nullptr || earlier->transform_ == nullptr ||
      spec_.names_transform) {
    return rocksdb::Status::OK();
  }
  return rocksdb::Status::InvalidArgument(
      "'" + text_ + "' would drop the key transform of '" + earlier->text_ +
          "'",
      "add ,transform:" + earlier->spec_.transform +
          " to keep it, or ,transform:none");
}

rocksdb::Status Policy::CopyTableOptions(
    const rocksdb::ColumnFamilyOptions& family,
    rocksdb::BlockBasedTableOptions* table) const {
  const auto* const present = BlockBasedOptionsOf(family);
  if (present == nullptr) {
    return rocksdb::Status::InvalidArgument(
        "the table format is not block-based");
  }
  rocksdb::Status status = CheckReplacing(*present);
  if (status.ok()) status = CheckKeyEquality(family);
  if (status.ok()) *table = *present;
  return status;
}

}  // namespace internal

rocksdb::Status GetBuildCounters(const rocksdb::FilterPolicy& policy,
                                 std::vector<BuildCounters>* counters) {
  const auto* ours = policy.CheckedCast<internal::Policy>();
  if (ours == nullptr) {
    return rocksdb::Status::InvalidArgument("not a Bloomline policy",
                                            policy.Name());
  }
  *counters = ours->tally().Snapshot();
  return rocksdb::Status::OK();
}

}  // namespace bloomline
