#ifndef BLOOMLINE_ROCKSDB_SRC_SURVEY_H_
#define BLOOMLINE_ROCKSDB_SRC_SURVEY_H_

#include <rocksdb/env.h>
#include <rocksdb/metadata.h>

#include <cstddef>
#include <string>
#include <vector>

#include "family_model.h"
#include "watch.h"

namespace bloomline::internal {

// Describes one family's `live` SST files for a FamilyModel. The result points
// into their smallest and largest keys. Reads the table properties of files
// that `known` has not read, until `*reads_left` reaches 0. A file whose filter
// was written under `spec` counts as the budget's own.
std::vector<SurveyedFile> SurveyFiles(
    std::vector<const rocksdb::LiveFileMetaData*> live,
    const FamilyModel& known, const std::string& spec, rocksdb::Env* env,
    Watch* watch, size_t* reads_left);

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_SURVEY_H_
