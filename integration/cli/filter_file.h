#ifndef BLOOMLINE_CLI_FILTER_FILE_H_
#define BLOOMLINE_CLI_FILTER_FILE_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "bloomline/files.h"
#include "commands.h"
#include "overwrite_watch.h"
#include "report.h"

namespace bloomline::cli {

// When a new file has replaced the old, but its folder could not be synced.
enum class IfUnsynced { kFail, kWarn };

// A filter, with the place and form in which it is or will be saved.
struct FilterFile {
  // These read `path`, in whichever format it has. Open() may map it, so call
  // CheckIntact() before trusting what its filter has answered.
  [[nodiscard]] bool Open(const Options& options);
  [[nodiscard]] bool Load(const Options& options);
  [[nodiscard]] bool CheckIntact() const { return !watch || watch->Check(); }

  // Warns if a save would replace a filter of over twice as many keys.
  void WarnIfFarSmaller(const Options& options,
                        std::optional<uint64_t> keys_read,
                        Report* report) const;

  // Saves, and warns of saturation. For --json it prints `report`, and after it
  // what Describe() adds. Under --strict, any warning prevents the save.
  [[nodiscard]] bool Save(const Options& options, Report report,
                          IfUnsynced if_unsynced = IfUnsynced::kFail) const;

  void Describe(Report* report) const;
  const char* KindName() const;

  std::string path;
  Filter filter = {};
  SaveOptions saved_as = {};
  std::unique_ptr<OverwriteWatch> watch = {};  // Only while it is mapped.
};

}  // namespace bloomline::cli

#endif  // BLOOMLINE_CLI_FILTER_FILE_H_
