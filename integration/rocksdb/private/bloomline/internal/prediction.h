#ifndef BLOOMLINE_INTERNAL_PREDICTION_H_
#define BLOOMLINE_INTERNAL_PREDICTION_H_

// What a database's filters would be under other policies. This header is not
// installed.

#include <rocksdb/db.h>

#include <string>
#include <vector>

#include "bloomline/rocksdb.h"

namespace bloomline::internal {

struct Prediction {
  double bytes = 0;
  double wasted_reads =
      0;  // Per lookup of an absent key, if those are uniform.
};

struct FamilyPredictions {
  double keys = 0;
  // False if the keys cannot be compared. Each sorted run is then assumed to
  // span the whole key space.
  bool knows_key_order = true;
  Prediction today;
  std::vector<Prediction> by_spec;  // If each file were rewritten where it is.
};

// Predicts each family's filter memory and wasted reads under each spec. A spec
// is any policy's option string, or "none". A budget is refused, as its sizes
// depend on the lookups. `db` may have been opened with a placeholder for a
// custom comparator. Our policies must have been registered.
rocksdb::Status PredictFilters(
    rocksdb::DB& db, const std::vector<rocksdb::ColumnFamilyHandle*>& families,
    const std::vector<std::string>& specs,
    std::vector<FamilyPredictions>* predictions);

}  // namespace bloomline::internal

#endif  // BLOOMLINE_INTERNAL_PREDICTION_H_
