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
  uint64_t maybe = 0;
  // A line is absent only if each of its readings is, so an extra key hands its
  // answer on to the next key, which may be in the next batch.
  bool was_maybe = false;
  bool was_unknown = false;
  const auto select = [&](const KeyReader& batch, Answers* answers) {
    Answers unknowns = {};
    probe(batch, answers, &unknowns);
    const KeyRole* const roles = batch.roles().data();
    for (size_t i = 0, count = batch.keys().size(); i < count; ++i) {
      const bool is_line = roles[i] != KeyRole::kExtra;
      was_maybe |= (*answers)[i];
      was_unknown |= unknowns[i];
      (*answers)[i] = is_line && was_maybe != options.invert;
      if (!is_line) continue;
      ++keys;
      maybe += std::exchange(was_maybe, false);
      unknown += std::exchange(was_unknown, false);
    }
    selected = options.invert ? keys - maybe : maybe;
    return true;
  };
  // Lines that look like a table are keys after all if the filter holds them. A
  // tenth is more than false positives explain.
  const auto finish = [&, keys_before = keys,
                       maybe_before = maybe](const KeyReader& file) mutable {
    const bool are_keys = 10 * (maybe - std::exchange(maybe_before, maybe)) >=
                          keys - std::exchange(keys_before, keys);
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
