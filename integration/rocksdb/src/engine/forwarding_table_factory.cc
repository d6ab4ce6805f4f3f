#include "engine/forwarding_table_factory.h"

#include <rocksdb/convenience.h>
#include <rocksdb/utilities/options_type.h>

#include <utility>

namespace bloomline::internal {
namespace {

using InnerFactory = std::unique_ptr<rocksdb::TableFactory>;
using OptionTypes = std::unordered_map<std::string, rocksdb::OptionTypeInfo>;

// RocksDB writes an OPTIONS file from a factory's table of options, without any
// virtual call. So this table has an entry for each option that `sample`
// writes, which passes the value to and from the inner factory.
OptionTypes ForwardedOptions(const rocksdb::TableFactory& sample) {
  std::string text;
  std::unordered_map<std::string, std::string> values;
  if (sample.GetOptionString({}, &text).ok()) {
    (void)rocksdb::StringToMap(text, &values);
  }
  OptionTypes types;
  for (const auto& entry : values) {
    const std::string& name = entry.first;
    types.emplace(
        name,
        rocksdb::OptionTypeInfo(/*offset=*/0, rocksdb::OptionType::kUnknown)
            .SetParseFunc([name](const rocksdb::ConfigOptions& config,
                                 const std::string& /*name*/,
                                 const std::string& value, void* inner) {
              return (*static_cast<InnerFactory*>(inner))
                  ->ConfigureOption(config, name, value);
            })
            .SetSerializeFunc([name](const rocksdb::ConfigOptions& config,
                                     const std::string& /*name*/,
                                     const void* inner, std::string* value) {
              return (*static_cast<const InnerFactory*>(inner))
                  ->GetOption(config, name, value);
            }));
  }
  return types;
}

}  // namespace

ForwardingTableFactory::ForwardingTableFactory(
    std::unique_ptr<TableFactory> block_based)
    : inner_(std::move(block_based)) {
  static const auto* const types = new OptionTypes(ForwardedOptions(*inner_));
  RegisterOptions("bloomline.forwarded", &inner_, types);
}

bool ForwardingTableFactory::AreEquivalent(const rocksdb::ConfigOptions& config,
                                           const Configurable* other,
                                           std::string* mismatch) const {
  return inner_->AreEquivalent(config, other, mismatch);
}

}  // namespace bloomline::internal
