#include "output/report.h"

#include <fmt/core.h>

#include <algorithm>
#include <csignal>
#include <nlohmann/json.hpp>

#include "bloomline/internal/terminal.h"
#include "bloomline/internal/units.h"
#include "output/console.h"

namespace bloomline::cli {
namespace {

using Json = nlohmann::ordered_json;
using Row = std::vector<std::string>;

template <typename Number>
Field Numeric(const char* name, std::optional<Number> number,
              std::string (*format)(Number)) {
  if (!number) return {name, nullptr, "-"};
  return {name, *number, format(*number)};
}

Json ToJson(const Record& record) {
  Json object = Json::object();
  for (const Field& field : record) {
    std::visit([&](const auto& value) { object[field.name] = value; },
               field.value);
  }
  return object;
}

std::string AsJson(const Report& report) {
  Json object = ToJson(report.fields);
  if (report.table_name != nullptr) {
    Json& rows = object[report.table_name] = Json::array();
    for (const Record& record : report.table) rows.push_back(ToJson(record));
  }
  object["warnings"] = report.warnings;
  // A name need not be UTF-8, and Unicode has control characters of its own.
  return object.dump(2, ' ', /*ensure_ascii=*/true,
                     Json::error_handler_t::replace) +
         "\n";
}

std::string Label(const Field& field) {
  std::string label = field.name;
  std::replace(label.begin(), label.end(), '_', ' ');
  return label;
}

std::string Align(const std::vector<Row>& rows) {
  return internal::AlignColumns(rows, internal::Alignment::kLeft);
}

std::string AsText(const Report& report) {
  std::vector<Row> fields;
  fields.reserve(report.fields.size());
  for (const Field& field : report.fields) {
    fields.push_back({Label(field), field.text});
  }
  if (report.table.empty()) return Align(fields);

  std::vector<Row> table(1);
  for (const Field& field : report.table[0]) table[0].push_back(Label(field));
  for (const Record& record : report.table) {
    Row& row = table.emplace_back();
    for (const Field& field : record) row.push_back(field.text);
  }
  return Align(fields) + "\n" + Align(table);
}

}  // namespace

Field Field::Text(const char* name, const std::string& text) {
  return {name, text, internal::Printable(text)};
}

Field Field::Flag(const char* name, bool flag) {
  return {name, flag, flag ? "yes" : "no"};
}

Field Field::Count(const char* name, std::optional<uint64_t> count) {
  return Numeric(name, count, FormatCount);
}

Field Field::Bytes(const char* name, std::optional<uint64_t> bytes) {
  return Numeric(name, bytes, FormatBytes);
}

Field Field::Rate(const char* name, std::optional<double> rate) {
  return Numeric(name, rate, FormatRate);
}

Field Field::Number(const char* name, double number) {
  return {name, number, fmt::format("{:.3g}", number)};
}

Field Field::BitsPerKey(std::optional<uint64_t> bytes, uint64_t keys) {
  std::optional<double> bits;
  if (bytes && keys > 0) {
    bits = 8 * static_cast<double>(*bytes) / static_cast<double>(keys);
  }
  return Numeric("bits_per_key", bits, FormatDecimal);
}

bool PrintReport(const Report& report, bool json) {
  const bool ok = Print(json ? AsJson(report) : AsText(report));
  for (const std::string& warning : report.warnings) Warn(warning);
  return ok;
}

void ReportChange(const Report& report, bool json) {
  std::signal(SIGPIPE, SIG_IGN);
  if (json && !Print(AsJson(report))) {
    Warn("the change was made, but its report was lost");
  }
  for (const std::string& warning : report.warnings) Warn(warning);
}

}  // namespace bloomline::cli
