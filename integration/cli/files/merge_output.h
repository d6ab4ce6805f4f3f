#ifndef BLOOMLINE_CLI_FILES_MERGE_OUTPUT_H_
#define BLOOMLINE_CLI_FILES_MERGE_OUTPUT_H_

#include <cstdint>

#include "bloomline/filter.h"
#include "options/options.h"

namespace bloomline::cli {

// Keeps a merge from losing the keys of the filter that it replaces. Under
// --force it checks nothing.
class MergeOutput {
 public:
  explicit MergeOutput(const Options& options) : options_(options) {}

  // Call this before any input is read.
  [[nodiscard]] bool NoteVersion();

  // Fails unless `merged` has every key of the output. Saving it then fails if
  // a writer that takes no lock, such as `mv`, has replaced the noted version.
  [[nodiscard]] bool CheckKeptBy(const Filter& merged) const;

 private:
  bool IsAnInput() const;

  const Options& options_;
  uint64_t version_ = 0;
};

}  // namespace bloomline::cli

#endif  // BLOOMLINE_CLI_FILES_MERGE_OUTPUT_H_
