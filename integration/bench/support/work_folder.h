#ifndef BLOOMLINE_BENCH_SUPPORT_WORK_FOLDER_H_
#define BLOOMLINE_BENCH_SUPPORT_WORK_FOLDER_H_

#include <string>

#include "bloomline/internal/temp_folder.h"

namespace bloomline::bench {

// The only thing that the harness deletes.
struct WorkFolder : internal::TempFolder {
  explicit WorkFolder(const std::string& parent)
      : TempFolder(parent, "bloomline-bench") {}
};

}  // namespace bloomline::bench

#endif  // BLOOMLINE_BENCH_SUPPORT_WORK_FOLDER_H_
