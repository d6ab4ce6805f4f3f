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
  // If not, each sorted run is taken to span all the keys.
  bool knows_key_order = true;
  Prediction today;
  std::vector<Prediction> by_spec;  // If each file were rewritten where it is.
};

// A spec is any policy's option string, or "none". A budget is shared by all
// the `families`. `db` may have a stand-in for a custom comparator.
rocksdb::Status PredictFilters(
    rocksdb::DB& db, const std::vector<rocksdb::ColumnFamilyHandle*>& families,
    const std::vector<std::string>& specs,
    std::vector<FamilyPredictions>* predictions);

}  // namespace bloomline::internal

#endif  // BLOOMLINE_INTERNAL_PREDICTION_H_
