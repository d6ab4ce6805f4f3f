#include "engine/forwarding_table_factory.h"

#include <rocksdb/convenience.h>
#include <rocksdb/utilities/options_type.h>

#include <unordered_set>
#include <utility>

namespace bloomline::internal {
namespace {

using InnerFactory = std::unique_ptr<rocksdb::TableFactory>;
using OptionTypes = std::unordered_map<std::string, rocksdb::OptionTypeInfo>;

// RocksDB finds and writes a factory's options by its table of them, without
// any virtual call. So this table has an entry for each option of `sample`,
// which passes the value to and from the inner factory. As each claims to be a
// struct, it also gets the names of the form "option.field".
OptionTypes ForwardedOptions(const rocksdb::TableFactory& sample) {
  std::unordered_set<std::string> names;
  std::string text;
  std::unordered_map<std::string, std::string> written;
  if (!sample.GetOptionNames({}, &names).ok() ||
      !sample.GetOptionString({}, &text).ok() ||
      !rocksdb::StringToMap(text, &written).ok()) {
    return {};
  }
  OptionTypes types;
  for (const std::string& name : names) {
    rocksdb::OptionTypeInfo type(
        /*offset=*/0, rocksdb::OptionType::kStruct,
        rocksdb::OptionVerificationType::kNormal,
        written.count(name) > 0 ? rocksdb::OptionTypeFlags::kNone
                                : rocksdb::OptionTypeFlags::kDontSerialize);
    type.SetParseFunc([name](const rocksdb::ConfigOptions& config,
                             const std::string& field, const std::string& value,
                             void* inner) {
      return (*static_cast<InnerFactory*>(inner))
          ->ConfigureOption(config,
                            field == name
                                ? name
                                : std::string(name).append(".").append(field),
                            value);
    });
    type.SetSerializeFunc([name](const rocksdb::ConfigOptions& config,
                                 const std::string& /*name*/, const void* inner,
                                 std::string* value) {
      return (*static_cast<const InnerFactory*>(inner))
          ->GetOption(config, name, value);
    });
    types.emplace(name, type);
  }
  return types;
}

}  // namespace

ForwardingTableFactory::ForwardingTableFactory(
    std::unique_ptr<TableFactory> block_based)
    : inner_(std::move(block_based)) {
#if BLOOMLINE_ROCKSDB_SINCE(10, 7)
  stock_fields_.shared_state =
      reinterpret_cast<const StockFields&>(table_options()).shared_state;
#endif
  static const auto* const types = new OptionTypes(ForwardedOptions(*inner_));
  RegisterOptions("bloomline.forwarded", &inner_, types);
}

// RocksDB may have been built without RTTI, so this compares vtables.
bool ForwardingTableFactory::IsStock(const rocksdb::TableFactory& factory) {
  const auto vtable_of = [](const void* object) {
    return *static_cast<const void* const*>(object);
  };
  rocksdb::BlockBasedTableOptions table;
  table.no_block_cache = true;
  const InnerFactory stock(rocksdb::NewBlockBasedTableFactory(table));
  return vtable_of(&factory) == vtable_of(stock.get());
}

bool ForwardingTableFactory::AreEquivalent(const rocksdb::ConfigOptions& config,
                                           const Configurable* other,
                                           std::string* mismatch) const {
  return inner_->AreEquivalent(config, other, mismatch);
}

// Only the inner factory knows which options may change in an open database.
rocksdb::Status ForwardingTableFactory::ParseOption(
    const rocksdb::ConfigOptions& config, const rocksdb::OptionTypeInfo& type,
    const std::string& name, const std::string& value, void* address) {
  return type.Parse(config, name, value, address);
}

}  // namespace bloomline::internal
