#ifndef BLOOMLINE_CLI_FILES_FILTER_FILE_H_
#define BLOOMLINE_CLI_FILES_FILTER_FILE_H_

#include <string>

#include "bloomline/files.h"
#include "files/turn_to_write.h"
#include "options/options.h"
#include "output/report.h"

namespace bloomline::cli {

// When a new file has replaced the old, but its folder could not be synced.
enum class IfUnsynced { kFail, kWarn };

// A filter, with the place and form in which it is or will be saved.
struct FilterFile {
  // These read `path`, in whichever format it has. Open() is for reading only.
  [[nodiscard]] bool Open(const Options& options);
  [[nodiscard]] bool Load(const Options& options);

  // Saves, and warns of saturation. For --json it prints `report`, and after it
  // what Describe() adds. Under --strict, any warning prevents the save.
  [[nodiscard]] bool Save(const TurnToWrite& turn, const Options& options,
                          Report report,
                          IfUnsynced if_unsynced = IfUnsynced::kFail) const;

  void Describe(Report* report) const;
  const char* KindName() const;

  std::string path;
  Filter filter = {};
  SaveOptions saved_as = {};
};

}  // namespace bloomline::cli

#endif  // BLOOMLINE_CLI_FILES_FILTER_FILE_H_
