#ifndef BLOOMLINE_ROCKSDB_SRC_POLICY_POLICY_H_
#define BLOOMLINE_ROCKSDB_SRC_POLICY_POLICY_H_

#include <rocksdb/options.h>

#include <atomic>
#include <memory>
#include <optional>
#include <string>

#include "bloomline/internal/filter_bits.h"
#include "bloomline/rocksdb.h"
#include "policy/build_tally.h"
#include "policy/key_transform.h"
#include "policy/spec.h"

namespace bloomline::internal {

// The filter policy of any spec. Under a budget's spec it builds filters of the
// average size; the budget itself calls NewBuilder() for wider ones.
//
// A filter on a key's bytes would miss keys under a comparator that finds
// different bytes equal. SetOptions(), CreateColumnFamily() and a read-only
// open let no policy refuse that. So unless its spec names a transform, a
// policy builds no filter under such a comparator, and its readers answer
// "maybe" until it has met a comparator that is safe.
class Policy final : public rocksdb::FilterPolicy {
 public:
  // NewFilterPolicy() without the version check and the registration.
  static rocksdb::Status Make(const std::string& text,
                              std::unique_ptr<const Policy>* policy);

  // Null unless the options have a policy of ours.
  static const Policy* Of(const rocksdb::BlockBasedTableOptions* options);

  // RocksDB stores Name() in each SST file's properties, so returning the whole
  // spec records how the file was built. As Name() varies, CheckedCast() and
  // IsInstanceOf() recognise the class by NickName().
  const char* Name() const override { return text_.c_str(); }
  const char* NickName() const override { return kClassName(); }
  static const char* kClassName() { return "bloomline"; }

  // RocksDB finds an SST file's filter block under this name. We use the same
  // name as the stock policies, so that a database can switch to Bloomline and
  // back.
  const char* CompatibilityName() const override;

  rocksdb::FilterBitsBuilder* GetBuilderWithContext(
      const rocksdb::FilterBuildingContext& context) const override;
  rocksdb::FilterBitsReader* GetFilterBitsReader(
      const rocksdb::Slice& block) const override;

  // DB::Open() calls this.
  rocksdb::Status ValidateOptions(
      const rocksdb::DBOptions& /*database*/,
      const rocksdb::ColumnFamilyOptions& family) const override {
    return CheckKeyEquality(family);
  }

  // InvalidArgument if a filter could miss keys under `family`'s comparator.
  // Otherwise the readers trust their filters from now on.
  rocksdb::Status CheckKeyEquality(
      const rocksdb::ColumnFamilyOptions& family) const;

  // InvalidArgument if the policy in `options` has a key transform, and putting
  // this one in its place would drop that without a word.
  rocksdb::Status CheckReplacing(
      const rocksdb::BlockBasedTableOptions& options) const;

  // Makes both checks, and copies the family's table options if they pass and
  // the table factory is RocksDB's or ours.
  rocksdb::Status CopyTableOptions(
      const rocksdb::ColumnFamilyOptions& family,
      rocksdb::BlockBasedTableOptions* table) const;

  // Whether no filter of this policy can miss a key under `comparator`.
  bool IsSafeUnder(const rocksdb::Comparator& comparator) const;
  // The error where that is not so.
  rocksdb::Status NeedOfTransform(const rocksdb::Comparator& comparator) const;
  bool trusts_filters() const { return trusts_filters_->load(); }

  // Builds at `sizing`, in partitions of as many keys as the spec's leading
  // filter would have, or else as the spec says. `comparator` is null if it is
  // unknown. The result is null for no filter.
  rocksdb::FilterBitsBuilder* NewBuilder(
      const rocksdb::FilterBuildingContext& context,
      const rocksdb::Comparator* comparator,
      const std::optional<Sizing>& sizing) const noexcept;

  // Says once in RocksDB's log why a budget is only half in force.
  void LogHalfInForce(rocksdb::Logger* log, const char* reason) const noexcept;

  const Spec& spec() const { return spec_; }
  // May be null.
  const NamedTransform* transform() const { return transform_; }
  uint32_t transform_id() const { return transform_ ? transform_->id : 0; }
  const BuildTally& tally() const { return *tally_; }

 private:
  Policy(std::string text, Spec spec, const NamedTransform* transform,
         std::shared_ptr<const FilterPolicy> written);

  bool MayBuild(const rocksdb::Comparator* comparator,
                rocksdb::Logger* log) const;

  const std::string text_;
  const Spec spec_;
  const NamedTransform* const transform_;
  const std::shared_ptr<BuildTally> tally_ = std::make_shared<BuildTally>();
  const std::shared_ptr<const FilterPolicy> written_;  // Of "write:", or null.
  // Shared with readers, which may outlive the policy in a block cache.
  const std::shared_ptr<std::atomic<bool>> trusts_filters_;
  mutable std::atomic<bool> has_logged_half_{false};
  mutable std::atomic<bool> has_logged_comparator_{false};
};

// Why a policy that names a budget builds filters of one size.
inline constexpr char kNoUseBudget[] =
    "the table factory is not the budget's: call UseFilter() or UseBudget() "
    "last, or set listeners=bloomline;table_factory=bloomline.budget";

// Why a policy's filters answer "maybe".
inline constexpr char kUncheckedComparator[] =
    "no filter is used until the comparator is known to be safe: call "
    "VerifyFilterPolicy() on the options, or add ,transform:none to the spec "
    "if "
    "equal keys always have equal bytes";

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_POLICY_POLICY_H_
