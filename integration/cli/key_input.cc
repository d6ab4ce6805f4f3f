#include "key_input.h"

#include <sys/stat.h>
#include <unistd.h>

#include "console.h"
#include "key_doubts.h"
#include "progress.h"

namespace bloomline::cli {
namespace {

// Each kind of warning is given once, though a build may read its keys twice.
bool CheckLines(const Options& options, const KeyReader& batch,
                TableDetector* tables) {
  static bool has_warned[3] = {};
  const auto check = [&](bool* warned, const auto& find) {
    if (*warned) return true;
    const std::optional<std::string> warning = find();
    if (!warning) return true;
    if (options.strict) return Fail("--strict: " + *warning);
    Warn(*warning);
    return *warned = true;
  };
  if (!check(&has_warned[0], [&] { return batch.Warning(); })) return false;
  if (options.key_format_is_given || batch.is_compressed()) return true;
  return check(&has_warned[1], [&] { return DoubtEncoding(batch); }) &&
         check(&has_warned[2], [&] { return tables->Doubt(batch); });
}

bool ReadKeys(const Options& options, Progress* progress,
              const std::function<bool(const KeyReader&)>& visit) {
  uint64_t keys = 0;
  for (const std::string& path : options.key_files) {
    if (path == "-" && isatty(STDIN_FILENO)) {
      Say("reading keys from the terminal; end with Ctrl-D");
    }
    KeyReader reader(path, options.key_format);
    TableDetector tables;
    while (reader.Next()) {
      if (options.warn_of_odd_lines && !CheckLines(options, reader, &tables)) {
        return false;
      }
      if (!visit(reader)) return false;
      keys += reader.keys().size();
      progress->Update(keys, reader.bytes_read(), reader.file_size());
    }
    if (!reader.ok()) return Fail(reader.error());
  }
  return true;
}

// Printing into a file that is being read would never end.
bool CheckOutputIsNotRead(const Options& options) {
  struct stat output;
  if (fstat(STDOUT_FILENO, &output) != 0 || !S_ISREG(output.st_mode)) {
    return true;
  }
  for (const std::string& path : options.key_files) {
    struct stat input;
    if (stat(path == "-" ? "/dev/stdin" : path.c_str(), &input) == 0 &&
        input.st_dev == output.st_dev && input.st_ino == output.st_ino) {
      return Fail(path + ": the keys are also the output");
    }
  }
  return true;
}

}  // namespace

bool ForEachBatch(const Options& options, const char* activity,
                  const std::function<bool(const KeyReader&)>& visit) {
  Progress progress(activity, /*prints_lines=*/false);
  return ReadKeys(options, &progress, visit);
}

bool PrintSelected(
    const Options& options, const char* activity,
    const std::function<bool(const KeyReader&, Answers*)>& select) {
  if (!CheckOutputIsNotRead(options)) return false;
  Progress progress(activity, /*prints_lines=*/true);
  LineWriter output(options.key_format == internal::KeyFormat::kNul ? '\0'
                                                                    : '\n');
  Answers selected;
  const bool ok = ReadKeys(options, &progress, [&](const KeyReader& batch) {
    if (!select(batch, &selected)) return false;
    for (size_t i = 0; i < batch.lines().size(); ++i) {
      if (selected[i]) output.Append(batch.lines()[i]);
    }
    return !batch.drained() || output.Flush();
  });
  return output.Flush() && ok;
}

}  // namespace bloomline::cli
