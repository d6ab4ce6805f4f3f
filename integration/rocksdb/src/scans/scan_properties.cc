#include "bloomline/internal/scan_properties.h"

#include "scans/scan_names.h"

namespace bloomline::internal {
namespace {

// A file has few properties. std::map::find() would need `name` as a string,
// which takes an allocation.
std::string_view FindProperty(const rocksdb::TableProperties& table,
                              std::string_view name) {
  for (const auto& [key, value] : table.user_collected_properties) {
    if (key == name) return value;
  }
  return {};
}

}  // namespace

std::string_view ScanFilterOf(const rocksdb::TableProperties& table) {
  const ScanOrder* const order = ScanOrderOf(table.comparator_name);
  return order ? FindProperty(table, order->property) : std::string_view();
}

ScanAnswer AskFile(const rocksdb::TableProperties& table, std::string_view low,
                   std::string_view high) {
  const ScanAnswer answer = ScanAccess::Query(ScanFilterOf(table), low, high);
  if (answer != ScanAnswer::kAbsent) return answer;
  // Going backwards, RocksDB opens file after file of a level until one yields
  // a key, even below the lower bound. The first file that ends below the range
  // must therefore be read, or the scan would walk through the whole level.
  return FindProperty(table, kLastKeyProperty) < low.substr(0, kLastKeyBytes)
             ? ScanAnswer::kMaybe
             : answer;
}

}  // namespace bloomline::internal
