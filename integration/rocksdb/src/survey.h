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

// Describes one family's `live` files as a FamilyModel wants them, and borrows
// their keys. It reads the properties of those that `known` lacks, as long as
// `*reads_left` lasts. `spec` tells a budget's own files from earlier ones.
std::vector<SurveyedFile> SurveyFiles(
    std::vector<const rocksdb::LiveFileMetaData*> live,
    const FamilyModel& known, const std::string& spec, rocksdb::Env* env,
    Watch* watch, size_t* reads_left);

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_SURVEY_H_
