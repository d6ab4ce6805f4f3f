#include "redis/redis_commands.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <future>

#include "bloomline/internal/signals.h"
#include "bloomline/internal/trust_names.h"
#include "bloomline/internal/units.h"
#include "keys/key_count.h"
#include "keys/selection.h"
#include "output/console.h"
#include "output/report.h"
#include "redis/source_command.h"

namespace bloomline::cli {
namespace {

using redis::Answer;
using redis::SharedFilter;

bool Check(const redis::Status& status, const RedisOptions& options) {
  return cli::Check(
      {static_cast<Status::Code>(status.code()), status.message().c_str()},
      options.name);
}

redis::SharedFilterOptions SizingOf(const RedisOptions& options) {
  return {options.capacity.value_or(0), options.rate.value_or(0),
          options.trust};
}

bool Describe(const SharedFilter& filter, const RedisOptions& options,
              Report* report) {
  redis::SharedFilterStats shared;
  if (!Check(filter.Stats(&shared), options)) return false;
  const FilterStats& stats = shared.filter;
  const auto if_known = [&](auto value) {
    return shared.unknown_shards < shared.shards ? std::optional(value)
                                                 : std::nullopt;
  };
  report->fields.insert(
      report->fields.end(),
      {Field::Text("name", options.name), Field::Bytes("bytes", stats.bytes),
       Field::Count("capacity", stats.capacity),
       Field::Count("estimated_keys", if_known(stats.estimated_keys)),
       Field::Count("probes", stats.probes),
       Field::Rate("fill", if_known(stats.fill)),
       Field::Rate("target_rate", stats.target_rate),
       Field::Rate("rate", if_known(stats.rate)),
       Field::Flag("saturated", stats.saturated),
       Field::Text("trust", internal::TrustName(shared.trust)),
       Field::Count("shards", shared.shards),
       Field::Count("unknown_shards", shared.unknown_shards),
       Field::Count("replicas", shared.replicas),
       Field::Flag("rebuilding", shared.rebuilding)});
  const auto warn = [&](const std::string& text) {
    report->warnings.push_back(options.name + text);
  };
  if (stats.saturated) {
    warn(" is saturated: its rate is " + FormatRate(stats.rate) +
         ". No key is lost, but rebuild it with a larger --capacity");
  }
  if (shared.unknown_shards > 0) {
    warn(" has shards that cannot answer; if Redis is up, rebuild it");
  } else if (shared.trust == redis::Trust::kReplicas && shared.replicas == 0) {
    warn(
        " has shards with no trusted replica that could take over; a rebuild "
        "records those online");
  }
  return true;
}

// The change stands even if it cannot be described.
Exit Finish(const SharedFilter& filter, const RedisOptions& options,
            Report report) {
  (void)Describe(filter, options, &report);
  ReportChange(report, options.json);
  return Exit::kSuccess;
}

// For a filter or a rebuild.
template <typename Target>
bool AddAll(Target& target, const RedisOptions& options, KeyCount* keys) {
  const auto add = [&](const KeyReader& batch) {
    keys->Add(batch);
    return Check(target.AddBatch(batch.keys().data(), batch.keys().size()),
                 options);
  };
  return ForEachBatch(options, KeyUse::kAdd, "adding", add);
}

bool HasEnoughKeys(const KeyCount& keys, const SharedFilter& filter,
                   const RedisOptions& options) {
  const std::string& source = options.source[0];
  if (keys.read == 0) {
    return Fail(source + " printed no keys; to empty the filter, use reset");
  }
  if (options.min_keys) {
    return keys.certain >= *options.min_keys ||
           Fail("--min-keys is " + FormatCount(*options.min_keys) + ", but " +
                source + " printed only " + keys.Describe());
  }
  if (keys.certain == keys.all) return true;
  // As in a commit, the capacity stands in for a count that Redis lacks.
  redis::SharedFilterStats old;
  const bool has_count =
      filter.Stats(&old).ok() && old.unknown_shards < old.shards;
  return keys.CheckReplaces(
      options.name,
      has_count ? old.filter.estimated_keys
                : options.capacity.value_or(old.filter.capacity),
      [&](auto key) { return filter.Query(key) == Answer::kMaybe; });
}

bool Commit(redis::Rebuild* rebuild, const SharedFilter& filter,
            const RedisOptions& options, Report* report) {
  if (!options.min_keys) {
    const redis::Status status = rebuild->Commit();
    return status.ok() || Fail(options.name + ": " + status.message());
  }
  // With a minimum, under half the keys draws a warning, which --strict
  // refuses.
  redis::SharedFilterStats replaced;
  if (options.strict && !Check(filter.Stats(&replaced), options)) return false;
  const uint64_t before = replaced.filter.estimated_keys;
  const redis::Status status = rebuild->CommitAtLeast((before + 1) / 2);
  if (status.code() == redis::Status::Code::kLimitExceeded) {
    return Fail("--strict: " + options.name + " holds about " +
                FormatCount(before) + " keys, and " + status.message());
  }
  if (!status.warning().empty()) {
    report->warnings.push_back(options.name + ": " + status.warning());
  }
  return Check(status, options);
}

// Unless this succeeds, the filter stays as it was.
bool RebuildFromSource(const SharedFilter& filter, const RedisOptions& options,
                       Report* report) {
  redis::Rebuild rebuild;
  SourceCommand source;
  std::promise<std::string> promised_id;
  const internal::CleanUpOnSignal clean_up(
      [&, id = promised_id.get_future().share()] {
        redis::Rebuild own;  // A handle is for one thread.
        if (!id.get().empty() &&
            Check(filter.ResumeRebuild(id.get(), &own), options) &&
            Check(own.Abort(), options)) {
          Say(options.name + ": interrupted, so the rebuild was aborted");
        }
        source.Stop();
      });
  const redis::Status begun = filter.BeginRebuild(SizingOf(options), &rebuild);
  promised_id.set_value(begun.ok() ? rebuild.id() : "");
  if (!Check(begun, options)) return false;

  internal::HaltIfSignalled();
  KeyCount keys;
  const auto read = [&] { return AddAll(rebuild, options, &keys); };
  const bool has_read = source.Read(options.source, options.client, read);
  internal::HaltIfSignalled();
  const bool ok = has_read && HasEnoughKeys(keys, filter, options) &&
                  Commit(&rebuild, filter, options, report);
  if (!ok) (void)rebuild.Abort();  // Or else the next rebuild tidies up.
  report->fields = {Field::Count("keys_read", keys.read)};
  return ok;
}

}  // namespace

Exit RunOnRedis(RedisCommand* command, RedisOptions options) {
  options.client.max_bytes = options.max_bytes;
  redis::Client client;
  SharedFilter filter;
  redis::Status status = redis::Client::Create(options.client, &client);
  if (status.ok()) status = client.Open(options.name, &filter);
  return status.ok() ? command(filter, options)
                     : ExitFor(Fail(status.message()));
}

Exit RedisCreate(const SharedFilter& filter, const RedisOptions& options) {
  if (!Check(filter.Create(SizingOf(options)), options)) return Exit::kError;
  return Finish(filter, options, {});
}

Exit RedisAdd(const SharedFilter& filter, const RedisOptions& options) {
  // Keys cannot be taken out again, so a file is first read for its faults.
  const auto check = [](const KeyReader& /*batch*/) { return true; };
  KeyCount keys;
  if ((CanReadTwice(options) &&
       !ForEachBatch(options, KeyUse::kAdd, "checking", check)) ||
      !AddAll(filter, options, &keys)) {
    return Exit::kError;
  }
  Report report;
  report.fields = {Field::Count("keys_read", keys.read)};
  ReportChange(report, options.json);
  return Exit::kSuccess;
}

Exit RedisQuery(const SharedFilter& filter, const RedisOptions& options) {
  using Clock = std::chrono::steady_clock;
  bool has_said = false;
  Clock::time_point asks_from;
  const auto probe = [&](const KeyReader& batch, Answers* maybe,
                         Answers* unknown) {
    const size_t count = batch.keys().size();
    const Clock::time_point start = Clock::now();
    if (start < asks_from) {
      maybe->fill(true);
      unknown->fill(true);
      return;
    }
    std::array<Answer, KeyReader::kMaxBatch> answers;
    const redis::Status status =
        filter.QueryBatch(batch.keys().data(), count, answers.data());
    // Or else every batch of a file would wait out its own time-out.
    if (status.code() == redis::Status::Code::kUnavailable &&
        2 * (Clock::now() - start) >= options.client.timeout) {
      asks_from = Clock::now() + options.client.timeout;
    }
    if (!has_said) has_said = !Check(status, options);
    for (size_t i = 0; i < count; ++i) {
      (*maybe)[i] = answers[i] != Answer::kAbsent;
      (*unknown)[i] = answers[i] == Answer::kUnknown;
    }
  };
  return SelectKeys(options, probe);
}

Exit RedisRebuild(const SharedFilter& filter, const RedisOptions& options) {
  if (options.source.empty()) {
    return ExitFor(Fail(
        "rebuild needs a command that prints the keys, after --. It takes "
        "no pipe, since the source must be read after the rebuild begins"));
  }
  Report report;
  if (!RebuildFromSource(filter, options, &report)) return Exit::kError;
  return Finish(filter, options, report);
}

Exit RedisAbort(const SharedFilter& filter, const RedisOptions& options) {
  return ExitFor(Check(filter.AbortRebuild(), options));
}

Exit RedisReset(const SharedFilter& filter, const RedisOptions& options) {
  return ExitFor(Check(filter.Reset(), options));
}

Exit RedisDrop(const SharedFilter& filter, const RedisOptions& options) {
  const redis::Status status =
      options.drops_any_secret ? filter.ForceDrop() : filter.Drop();
  if (!status.warning().empty()) Warn(options.name + ": " + status.warning());
  return ExitFor(Check(status, options));
}

Exit RedisList(const RedisOptions& options) {
  redis::Client client;
  std::vector<std::string> names;
  redis::Status status = redis::Client::Create(options.client, &client);
  if (status.ok()) status = client.List(&names);
  if (!status.ok()) return ExitFor(Fail(status.message()));
  std::string lines;
  for (const std::string& name : names) lines += name + "\n";
  return ExitFor(Print(lines));
}

Exit RedisInspect(const SharedFilter& filter, const RedisOptions& options) {
  Report report;
  return ExitFor(Describe(filter, options, &report) &&
                 PrintReport(report, options.json));
}

}  // namespace bloomline::cli
