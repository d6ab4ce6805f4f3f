#include "keys/selection.h"

#include <utility>

#include "bloomline/internal/units.h"
#include "output/console.h"
#include "output/report.h"

namespace bloomline::cli {

Exit SelectKeys(const Options& options, const Probe& probe) {
  uint64_t keys = 0;
  uint64_t selected = 0;
  uint64_t unknown = 0;
  uint64_t keys_in_file = 0;
  uint64_t maybe_in_file = 0;
  // A line is absent only if each of its readings is.
  bool is_maybe = false;
  bool is_unknown = false;
  const auto select = [&](const KeyReader& batch, Answers* answers) {
    Answers unknowns = {};
    probe(batch, answers, &unknowns);
    for (size_t i = 0; i < batch.keys().size(); ++i) {
      is_maybe |= std::exchange((*answers)[i], false);
      is_unknown |= unknowns[i];
      if (batch.roles()[i] == KeyRole::kExtra) continue;
      (*answers)[i] = is_maybe != options.invert;
      ++keys;
      ++keys_in_file;
      selected += (*answers)[i];
      unknown += std::exchange(is_unknown, false);
      maybe_in_file += std::exchange(is_maybe, false);
    }
    return true;
  };
  // Lines that look like a table are keys after all if the filter holds them. A
  // tenth is more than false positives explain.
  const auto finish = [&](const KeyReader& file) {
    const bool are_keys =
        10 * std::exchange(maybe_in_file, 0) >= std::exchange(keys_in_file, 0);
    return are_keys || file.suspicion().empty() || Fail(file.suspicion());
  };
  const auto count = [&](const KeyReader& batch) {
    Answers answers;
    return select(batch, &answers) && !(options.quiet && selected > 0);
  };

  bool ok =
      options.count || options.quiet || options.json
          ? ForEachBatch(options, KeyUse::kAsk, "querying", count, finish)
          : PrintSelected(options, KeyUse::kAsk, "querying", select, finish);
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
