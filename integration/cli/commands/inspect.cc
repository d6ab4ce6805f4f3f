#include <sys/stat.h>

#include "commands/commands.h"
#include "database/database.h"
#include "files/filter_file.h"

namespace bloomline::cli {

Exit Inspect(const Options& options) {
  Report report;
  struct stat info;
  if (stat(options.file.c_str(), &info) == 0 && S_ISDIR(info.st_mode)) {
    if (!DescribeDatabase(options.file, &report)) return Exit::kError;
  } else {
    FilterFile file{options.file};
    if (!file.Open(options)) return Exit::kError;
    file.Describe(&report);
  }
  return ExitFor(PrintReport(report, options.json));
}

}  // namespace bloomline::cli
