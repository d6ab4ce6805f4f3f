#include "keys/key_input.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "bloomline/internal/signals.h"
#include "output/console.h"
#include "output/progress.h"

namespace bloomline::cli {
namespace {

bool ReadKeys(const Options& options, KeyUse use, Progress* progress,
              const Visit& visit, const Visit& finish) {
  internal::KeyOptions spelling = options.keys;
  spelling.use = use;
  uint64_t keys = 0;
  for (const std::string& path : options.key_files) {
    if (path == "-" && isatty(STDIN_FILENO)) {
      Say("reading keys from the terminal; end with Ctrl-D");
    }
    KeyReader reader(path, spelling);
    while (reader.Next()) {
      if (!visit(reader)) return false;
      keys += reader.keys().size();
      progress->Update(keys, reader.bytes_read(), reader.file_size());
    }
    internal::HaltIfSignalled();
    if (!reader.ok()) return Fail(reader.error());
    if (finish && !finish(reader)) return false;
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

bool ForEachBatch(const Options& options, KeyUse use, const char* activity,
                  const Visit& visit, const Visit& finish) {
  Progress progress(activity, /*prints_lines=*/false);
  return ReadKeys(options, use, &progress, visit, finish);
}

bool CanReadTwice(const Options& options) {
  return std::all_of(options.key_files.begin(), options.key_files.end(),
                     [](const std::string& path) {
                       std::error_code ignored;
                       return path != "-" &&
                              std::filesystem::is_regular_file(path, ignored);
                     });
}

bool PrintSelected(
    const Options& options, KeyUse use, const char* activity,
    const std::function<bool(const KeyReader&, Answers*)>& select,
    const Visit& finish) {
  if (!CheckOutputIsNotRead(options)) return false;
  Progress progress(activity, /*prints_lines=*/true);
  LineWriter output(options.keys.format == internal::KeyFormat::kNul ? '\0'
                                                                     : '\n');
  Answers selected;
  const auto print = [&](const KeyReader& batch) {
    if (!select(batch, &selected)) return false;
    for (size_t i = 0; i < batch.lines().size(); ++i) {
      if (selected[i]) output.Append(batch.lines()[i]);
    }
    return !batch.drained() || output.Flush();
  };
  const bool ok = ReadKeys(options, use, &progress, print, finish);
  return output.Flush() && ok;
}

}  // namespace bloomline::cli
