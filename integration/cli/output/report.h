#ifndef BLOOMLINE_CLI_OUTPUT_REPORT_H_
#define BLOOMLINE_CLI_OUTPUT_REPORT_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace bloomline::cli {

// One value, as JSON holds it and as people read it.
struct Field {
  static Field Text(const char* name, const std::string& text);
  static Field Flag(const char* name, bool flag);
  static Field Count(const char* name, std::optional<uint64_t> count);
  static Field Bytes(const char* name, std::optional<uint64_t> bytes);
  static Field Rate(const char* name, std::optional<double> rate);
  static Field Number(const char* name, double number);  // To three digits.
  static Field BitsPerKey(std::optional<uint64_t> bytes, uint64_t keys);

  const char* name;
  std::variant<std::nullptr_t, bool, uint64_t, double, std::string> value;
  std::string text;
};

using Record = std::vector<Field>;

struct Report {
  Record fields;
  const char* table_name = nullptr;
  std::vector<Record> table;  // Every row has the same fields.
  std::vector<std::string> warnings;
};

// The warnings go to standard error, and into the JSON as well.
[[nodiscard]] bool PrintReport(const Report& report, bool json);

// Prints the JSON, or else only the warnings. It cannot fail, as a caller would
// then repeat the change, and removing keys twice loses others.
void ReportChange(const Report& report, bool json);

}  // namespace bloomline::cli

#endif  // BLOOMLINE_CLI_OUTPUT_REPORT_H_
