#include "policy.h"

#include <new>
#include <utility>
#include <vector>

#include "bits_builder.h"
#include "bits_reader.h"
#include "bloomline/rocksdb_report.h"
#include "build_tally.h"
#include "key_transform.h"
#include "spec.h"

namespace bloomline {
namespace internal {
namespace {

class Policy final : public rocksdb::FilterPolicy {
 public:
  Policy(std::string text, Spec spec, const NamedTransform* transform,
         BudgetLink link)
      : text_(std::move(text)),
        spec_(std::move(spec)),
        transform_(transform),
        link_(std::move(link)) {}

  // RocksDB stores Name() in each SST file's properties, so returning the whole
  // spec records how the file was built. As Name() varies, CheckedCast() and
  // IsInstanceOf() recognise the class by NickName().
  const char* Name() const override { return text_.c_str(); }
  const char* NickName() const override { return kClassName(); }
  static const char* kClassName() { return "bloomline"; }

  // RocksDB finds an SST file's filter block under this name. We use the same
  // name as the stock policies, so that a database can switch to Bloomline and
  // back.
  const char* CompatibilityName() const override {
    return stock_->CompatibilityName();
  }

  rocksdb::FilterBitsBuilder* GetBuilderWithContext(
      const rocksdb::FilterBuildingContext& context) const override try {
    const std::optional<Sizing>& sizing = spec_.SizingFor(context);
    if (!sizing) return nullptr;
    auto sizer = link_.budget ? std::make_unique<BlockSizer>(
                                    link_.budget, link_.watch, context)
                              : nullptr;
    return new BitsBuilder(context, *sizing, transform_, tally_,
                           std::move(sizer));
  } catch (const std::bad_alloc&) {
    return nullptr;
  }

  rocksdb::FilterBitsReader* GetFilterBitsReader(
      const rocksdb::Slice& block) const override {
    if (!link_.budget) return NewBitsReader(block, transform_, *stock_);
    return NewBitsReader(block, transform_, *stock_,
                         {&link_.budget->sampler(), link_.watch->source});
  }

  const BuildTally& tally() const { return *tally_; }
  const FilterBudget* budget() const { return link_.budget.get(); }

 private:
  const std::string text_;
  const Spec spec_;
  const NamedTransform* const transform_;
  const BudgetLink link_;
  const std::shared_ptr<BuildTally> tally_ = std::make_shared<BuildTally>();
  // Used only to read stock filters, so its bits per key do not matter.
  const std::unique_ptr<const rocksdb::FilterPolicy> stock_{
      rocksdb::NewBloomFilterPolicy(10)};
};

}  // namespace

rocksdb::Status MakePolicy(const std::string& text,
                           std::unique_ptr<const rocksdb::FilterPolicy>* policy,
                           BudgetLink link) {
  Spec spec;
  rocksdb::Status status = Spec::Parse(text, &spec);
  if (!status.ok()) return status;

  const NamedTransform* transform = FindTransform(spec.transform);
  if (transform == nullptr && !spec.transform.empty()) {
    return rocksdb::Status::InvalidArgument(
        "key transform '" + spec.transform + "' is not registered",
        "call bloomline::RegisterKeyTransform() first");
  }
  *policy = std::make_unique<Policy>(text, std::move(spec), transform,
                                     std::move(link));
  return status;
}

bool IsOurPolicy(const rocksdb::FilterPolicy& policy) {
  return policy.IsInstanceOf(Policy::kClassName());
}

const FilterBudget* BudgetOf(const rocksdb::ColumnFamilyOptions& options) {
  const rocksdb::BlockBasedTableOptions* table = BlockBasedOptionsOf(options);
  if (table == nullptr || !table->filter_policy) return nullptr;
  const auto* ours = table->filter_policy->CheckedCast<Policy>();
  return ours != nullptr ? ours->budget() : nullptr;
}

const rocksdb::BlockBasedTableOptions* BlockBasedOptionsOf(
    const rocksdb::ColumnFamilyOptions& options) {
  if (options.table_factory == nullptr) return nullptr;
  return options.table_factory->GetOptions<rocksdb::BlockBasedTableOptions>();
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
