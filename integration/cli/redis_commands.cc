#include "redis_commands.h"

#include <algorithm>
#include <array>

#include "bloomline/internal/trust_names.h"
#include "bloomline/internal/units.h"
#include "console.h"
#include "report.h"
#include "selection.h"
#include "source_command.h"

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
    warn(" has shards with no trusted replica; a rebuild records those online");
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
bool AddAll(Target& target, const RedisOptions& options, uint64_t* keys) {
  return ForEachBatch(options, "adding", [&](const KeyReader& batch) {
    *keys += batch.keys().size();
    return Check(target.AddBatch(batch.keys().data(), batch.keys().size()),
                 options);
  });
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
  uint64_t keys = 0;
  if (!AddAll(filter, options, &keys)) return Exit::kError;
  Report report;
  report.fields = {Field::Count("keys_read", keys)};
  ReportChange(report, options.json);
  return Exit::kSuccess;
}

Exit RedisQuery(const SharedFilter& filter, const RedisOptions& options) {
  bool has_said = false;
  return SelectKeys(options, [&](const KeyReader& batch, Answers* maybe) {
    const size_t count = batch.keys().size();
    std::array<Answer, KeyReader::kMaxBatch> answers;
    const redis::Status status =
        filter.QueryBatch(batch.keys().data(), count, answers.data());
    if (!has_said) has_said = !Check(status, options);
    size_t unknown = 0;
    for (size_t i = 0; i < count; ++i) {
      (*maybe)[i] = answers[i] != Answer::kAbsent;
      unknown += answers[i] == Answer::kUnknown;
    }
    return unknown;
  });
}

Exit RedisRebuild(const SharedFilter& filter, const RedisOptions& options) {
  if (options.source.empty()) {
    return ExitFor(Fail(
        "rebuild needs a command that prints the keys, after --. It takes "
        "no pipe, since the source must be read after the rebuild begins"));
  }
  redis::Rebuild rebuild;
  if (!Check(filter.BeginRebuild(SizingOf(options), &rebuild), options)) {
    return Exit::kError;
  }
  uint64_t keys = 0;
  const auto read = [&] { return AddAll(rebuild, options, &keys); };
  const bool ok =
      ReadFromCommand(options.source, read) &&
      (keys > 0 || Fail(options.source[0] +
                        " printed no keys; to empty the filter, use reset")) &&
      Check(rebuild.Commit(), options);
  if (!ok) {
    (void)rebuild.Abort();  // Or else the next rebuild tidies up.
    return Exit::kError;
  }
  Report report;
  report.fields = {Field::Count("keys_read", keys)};
  return Finish(filter, options, report);
}

Exit RedisReset(const SharedFilter& filter, const RedisOptions& options) {
  return ExitFor(Check(filter.Reset(), options));
}

Exit RedisDrop(const SharedFilter& filter, const RedisOptions& options) {
  return ExitFor(Check(filter.Drop(), options));
}

Exit RedisInspect(const SharedFilter& filter, const RedisOptions& options) {
  Report report;
  return ExitFor(Describe(filter, options, &report) &&
                 PrintReport(report, options.json));
}

}  // namespace bloomline::cli
