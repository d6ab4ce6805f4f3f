#include "policy/policy.h"

#include <rocksdb/comparator.h>
#include <rocksdb/convenience.h>
#include <rocksdb/env.h>

#include <algorithm>
#include <new>
#include <stdexcept>
#include <utility>
#include <vector>

#include "bloomline/rocksdb_report.h"
#include "engine/forwarding_table_factory.h"
#include "engine/private_structs.h"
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

// Answers "maybe" until its policy trusts its filters.
class WaitingReader final : public rocksdb::FilterBitsReader {
 public:
  WaitingReader(std::unique_ptr<FilterBitsReader> reader,
                std::shared_ptr<const std::atomic<bool>> is_trusted)
      : reader_(std::move(reader)), is_trusted_(std::move(is_trusted)) {}

  bool MayMatch(const rocksdb::Slice& key) override {
    return !*is_trusted_ || reader_->MayMatch(key);
  }

  void MayMatch(int count, rocksdb::Slice** keys, bool* answers) override {
    if (*is_trusted_) return reader_->MayMatch(count, keys, answers);
    std::fill_n(answers, count, true);
  }

 private:
  const std::unique_ptr<FilterBitsReader> reader_;
  const std::shared_ptr<const std::atomic<bool>> is_trusted_;
};

// Leaves `*policy` null for "none".
rocksdb::Status LoadStockPolicy(
    const std::string& text,
    std::shared_ptr<const rocksdb::FilterPolicy>* policy) {
  if (text == "none") return rocksdb::Status::OK();
  try {
    if (text.rfind("bloomline", 0) != 0 &&
        rocksdb::FilterPolicy::CreateFromString({}, text, policy).ok() &&
        *policy != nullptr &&
        std::string_view((*policy)->CompatibilityName()) ==
            StockPolicy().CompatibilityName()) {
      return rocksdb::Status::OK();
    }
  } catch (const std::logic_error&) {
    // RocksDB throws for a number that is out of range.
  }
  return rocksdb::Status::InvalidArgument(
      "Bloomline option 'write:" + text + "'",
      "expected a stock policy such as bloomfilter:10 or ribbonfilter:10, or "
      "none");
}

}  // namespace

Policy::Policy(std::string text, Spec spec, const NamedTransform* transform,
               std::shared_ptr<const FilterPolicy> written)
    : text_(std::move(text)),
      spec_(std::move(spec)),
      transform_(transform),
      written_(std::move(written)),
      trusts_filters_(
          std::make_shared<std::atomic<bool>>(spec_.names_transform)) {}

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
  std::shared_ptr<const FilterPolicy> written;
  if (spec.written_policy) {
    status = LoadStockPolicy(*spec.written_policy, &written);
    if (!status.ok()) return status;
  }
  policy->reset(
      new Policy(text, std::move(spec), transform, std::move(written)));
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
    const rocksdb::FilterBuildingContext& context) const try {
  if (spec_.allowance) LogHalfInForce(context.info_log, kNoUseBudget);
  return NewBuilder(context, ComparatorOf(context, *this), std::nullopt);
} catch (const std::bad_alloc&) {
  return nullptr;
}

bool Policy::IsSafeUnder(const rocksdb::Comparator& comparator) const {
  return spec_.names_transform || EqualKeysHaveEqualBytes(comparator);
}

// One policy can serve families with different comparators, so it goes by the
// file's own wherever that is known.
bool Policy::MayBuild(const rocksdb::Comparator* comparator,
                      rocksdb::Logger* log) const {
  if (comparator != nullptr ? IsSafeUnder(*comparator) : trusts_filters()) {
    *trusts_filters_ = true;
    return true;
  }
  if (log != nullptr && !has_logged_comparator_.exchange(true)) {
    rocksdb::Log(rocksdb::WARN_LEVEL, log, "%s builds no filter: %s", Name(),
                 comparator != nullptr ? NeedOfTransform(*comparator).getState()
                                       : kUncheckedComparator);
  }
  return false;
}

rocksdb::FilterBitsBuilder* Policy::NewBuilder(
    const rocksdb::FilterBuildingContext& context,
    const rocksdb::Comparator* comparator,
    const std::optional<Sizing>& sizing) const noexcept try {
  if (!MayBuild(comparator, context.info_log)) return nullptr;
  if (spec_.written_policy) {
    return written_ ? written_->GetBuilderWithContext(context) : nullptr;
  }
  const std::optional<Sizing>& own = spec_.SizingFor(context);
  return own ? new BitsBuilder(context, sizing.value_or(*own), *own, transform_,
                               tally_)
             : nullptr;
} catch (const std::bad_alloc&) {
  return nullptr;
}

void Policy::LogHalfInForce(rocksdb::Logger* log,
                            const char* reason) const noexcept try {
  if (log == nullptr || has_logged_half_.exchange(true)) return;
  rocksdb::Log(rocksdb::WARN_LEVEL, log, "%s is only half in force: %s", Name(),
               reason);
} catch (const std::bad_alloc&) {
  // The reports say it too.
}

rocksdb::FilterBitsReader* Policy::GetFilterBitsReader(
    const rocksdb::Slice& block) const {
  std::unique_ptr<rocksdb::FilterBitsReader> reader(
      NewBitsReader(block, transform_));
  if (reader == nullptr || trusts_filters()) return reader.release();
  return new (std::nothrow) WaitingReader(std::move(reader), trusts_filters_);
}

rocksdb::Status Policy::NeedOfTransform(
    const rocksdb::Comparator& comparator) const {
  return rocksdb::Status::InvalidArgument(
      "the comparator '" + std::string(comparator.Name()) +
          "' may find different bytes equal, and a filter would then miss keys",
      "add ,transform:NAME to '" + text_ +
          "', or ,transform:none if equal keys always have equal bytes");
}

rocksdb::Status Policy::CheckKeyEquality(
    const rocksdb::ColumnFamilyOptions& family) const {
  const rocksdb::Comparator& comparator = *family.comparator;
  if (!IsSafeUnder(comparator)) return NeedOfTransform(comparator);
  if (transform_ != nullptr && !EqualKeysHaveEqualBytes(comparator) &&
      family.memtable_prefix_bloom_size_ratio > 0 &&
      (family.memtable_whole_key_filtering || family.prefix_extractor)) {
    return rocksdb::Status::InvalidArgument(
        "RocksDB's memtable Bloom filter knows no key transform, and would "
        "miss keys under the comparator '" +
            std::string(comparator.Name()) + "'",
        "set memtable_prefix_bloom_size_ratio to 0");
  }
  *trusts_filters_ = true;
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
        "the table format is not block-based",
        "if your factory wraps the block-based one, set the filter on that "
        "first, and then wrap the result");
  }
  const rocksdb::TableFactory& factory = *family.table_factory;
  if (!ForwardingTableFactory::IsStock(factory) &&
      ForwardingTableFactory::In(factory) != &factory) {
    return rocksdb::Status::InvalidArgument(
        "the table factory '" + std::string(factory.Name()) +
            "' wraps the block-based one, and would be lost",
        "set the filter on the block-based factory first, and then wrap the "
        "result");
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
