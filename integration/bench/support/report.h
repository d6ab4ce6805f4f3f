#ifndef BLOOMLINE_BENCH_SUPPORT_REPORT_H_
#define BLOOMLINE_BENCH_SUPPORT_REPORT_H_

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace bloomline::bench {

// One row of a table. The strings are literals.
struct Metric {
  std::string_view id;  // Names it in JSON.
  std::string_view label;
  int decimals;
};

// The values of one figure, one for each round. Never empty.
class Samples {
 public:
  void Add(double value) { values_.push_back(value); }
  const std::vector<double>& values() const { return values_; }
  double median() const;

  // Half the range, as a share of the median.
  double spread() const;

 private:
  std::vector<double> values_;
};

// Figures of several subjects that were measured side by side. Rows and columns
// keep the order in which they were first added.
class Table {
 public:
  Table(const char* id, uint64_t keys, std::string title)
      : id_(id), keys_(keys), title_(std::move(title)) {}

  void Add(const std::string& subject, const Metric& metric, double value);

  // A line of text, for what is no number.
  void Note(std::string line) { notes_.push_back(std::move(line)); }

  // Null if `subject` has no such figure.
  const Samples* Find(const std::string& subject, const Metric& metric) const;

  // Whether any figure was measured more than once.
  bool has_rounds() const;

  const char* id() const { return id_; }  // Names it in JSON.
  uint64_t keys() const { return keys_; }
  const std::string& title() const { return title_; }
  const std::vector<std::string>& subjects() const { return subjects_; }
  const std::vector<Metric>& metrics() const { return metrics_; }
  const std::vector<std::string>& notes() const { return notes_; }

 private:
  const char* id_;
  uint64_t keys_;
  std::string title_;
  std::vector<std::string> subjects_;
  std::vector<Metric> metrics_;
  std::vector<std::string> notes_;
  std::map<std::pair<std::string, std::string_view>, Samples> cells_;
};

// The CPU, the instruction set and the versions, in one line.
std::string DescribeMachine();

std::string ToText(const Table& table);

// Names the machine too, and keeps every sample.
std::string ToJson(const std::vector<std::string>& arguments,
                   const std::vector<Table>& tables);

}  // namespace bloomline::bench

#endif  // BLOOMLINE_BENCH_SUPPORT_REPORT_H_
