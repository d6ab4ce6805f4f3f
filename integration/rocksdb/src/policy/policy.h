#ifndef BLOOMLINE_ROCKSDB_SRC_POLICY_POLICY_H_
#define BLOOMLINE_ROCKSDB_SRC_POLICY_POLICY_H_

#include <rocksdb/options.h>

#include <atomic>
#include <memory>
#include <string>

#include "bloomline/internal/filter_bits.h"
#include "bloomline/rocksdb.h"
#include "policy/build_tally.h"
#include "policy/key_transform.h"
#include "policy/spec.h"

namespace bloomline::internal {

// The filter policy of any spec. Under a budget's spec it builds filters of the
// average size; the budget itself calls NewBuilder() for wider ones.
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
  rocksdb::Status CheckKeyEquality(
      const rocksdb::ColumnFamilyOptions& family) const;

  // InvalidArgument if the policy in `options` has a key transform, and putting
  // this one in its place would drop that without a word.
  rocksdb::Status CheckReplacing(
      const rocksdb::BlockBasedTableOptions& options) const;

  // Makes both checks, and copies the family's table options if they pass.
  rocksdb::Status CopyTableOptions(
      const rocksdb::ColumnFamilyOptions& family,
      rocksdb::BlockBasedTableOptions* table) const;

  // Builds at `sizing`, in partitions of as many keys as at `partition_sizing`.
  // Null if memory runs out.
  rocksdb::FilterBitsBuilder* NewBuilder(
      const rocksdb::FilterBuildingContext& context, const Sizing& sizing,
      const Sizing& partition_sizing) const noexcept;

  // Builds at a budget's average size, and says once in RocksDB's log why.
  rocksdb::FilterBitsBuilder* NewAverageBuilder(
      const rocksdb::FilterBuildingContext& context,
      const char* reason) const noexcept;

  const Spec& spec() const { return spec_; }
  // May be null.
  const NamedTransform* transform() const { return transform_; }
  uint32_t transform_id() const { return transform_ ? transform_->id : 0; }
  const BuildTally& tally() const { return *tally_; }

 private:
  Policy(std::string text, Spec spec, const NamedTransform* transform);

  const std::string text_;
  const Spec spec_;
  const NamedTransform* const transform_;
  const std::shared_ptr<BuildTally> tally_ = std::make_shared<BuildTally>();
  mutable std::atomic<bool> has_logged_average_{false};
};

// Why a policy that names a budget builds filters of one size.
inline constexpr char kNoUseBudget[] =
    "the table factory is not the budget's: call UseFilter() or UseBudget() "
    "last, or set listeners=bloomline;table_factory=bloomline.budget";

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_POLICY_POLICY_H_
