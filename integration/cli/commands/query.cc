#include "commands/commands.h"
#include "files/filter_file.h"
#include "keys/selection.h"

namespace bloomline::cli {

Exit Query(const Options& options) {
  FilterFile file{options.file};
  if (!file.Open(options)) return Exit::kError;
  const auto probe = [&](const KeyReader& batch, Answers* maybe,
                         Answers* /*unknown*/) {
    file.filter.MayContainBatch(batch.keys().data(), batch.keys().size(),
                                maybe->data());
  };
  return SelectKeys(options, probe);
}

}  // namespace bloomline::cli
