#include "keys/selection.h"

#include "bloomline/internal/units.h"
#include "output/console.h"
#include "output/report.h"

namespace bloomline::cli {

Exit SelectKeys(const Options& options, const Probe& probe) {
  uint64_t keys = 0;
  uint64_t selected = 0;
  uint64_t unknown = 0;
  const auto select = [&](const KeyReader& batch, Answers* answers) {
    const size_t count = batch.keys().size();
    unknown += probe(batch, answers);
    uint32_t in_batch = 0;
    for (size_t i = 0; i < count; ++i) {
      (*answers)[i] ^= options.invert;
      in_batch += (*answers)[i];
    }
    keys += count;
    selected += in_batch;
    return true;
  };
  const auto count = [&](const KeyReader& batch) {
    Answers answers;
    return select(batch, &answers) && !(options.quiet && selected > 0);
  };

  bool ok = options.count || options.quiet || options.json
                ? ForEachBatch(options, "querying", count)
                : PrintSelected(options, "querying", select);
  if (options.quiet) {
    ok = ok || selected > 0;  // The first selected key ends the reading.
  } else if (ok && options.json) {
    const uint64_t maybe = options.invert ? keys - selected : selected;
    Report report;
    report.fields = {Field::Count("keys_read", keys),
                     Field::Count("keys_maybe", maybe - unknown),
                     Field::Count("keys_absent", keys - maybe),
                     Field::Count("keys_unknown", unknown)};
    ok = PrintReport(report, /*json=*/true);
  } else if (ok && options.count) {
    ok = Print(std::to_string(selected) + "\n");
  }
  if (unknown > 0) {
    ok = Fail(FormatCount(unknown) + " of " + FormatCount(keys) +
              " answers were unknown, and taken as \"maybe\"");
  }
  return ok && selected == 0 ? Exit::kNothingSelected : ExitFor(ok);
}

}  // namespace bloomline::cli
