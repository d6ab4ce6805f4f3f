#ifndef BLOOMLINE_TESTS_ROCKSDB_CASE_BLIND_H_
#define BLOOMLINE_TESTS_ROCKSDB_CASE_BLIND_H_

#include <rocksdb/comparator.h>

#include <cctype>
#include <string>

#include "bloomline/rocksdb.h"

namespace bloomline {

inline std::string InCapitals(std::string text) {
  for (char& c : text)
    c = static_cast<char>(std::toupper(static_cast<uint8_t>(c)));
  return text;
}

class CaseBlindComparator : public rocksdb::Comparator {
 public:
  const char* Name() const override { return "CaseBlindComparator"; }
  int Compare(const rocksdb::Slice& a, const rocksdb::Slice& b) const override {
    return InCapitals(a.ToString()).compare(InCapitals(b.ToString()));
  }
  void FindShortestSeparator(std::string*,
                             const rocksdb::Slice&) const override {}
  void FindShortSuccessor(std::string*) const override {}
};

}  // namespace bloomline

#endif  // BLOOMLINE_TESTS_ROCKSDB_CASE_BLIND_H_
