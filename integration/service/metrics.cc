#include "metrics.h"

#include <prometheus/gauge.h>
#include <prometheus/text_serializer.h>

#include <chrono>

#include "bodies.h"

namespace bloomline::service {
namespace {

using prometheus::BuildCounter;
using prometheus::Registry;

void AddCounts(const ServedFilter& served, Registry* registry) {
  BuildCounter()
      .Name("bloomline_added_keys_total")
      .Help("Keys whose add was acknowledged.")
      .Register(*registry)
      .Add({{"filter", served.name}})
      .Increment(static_cast<double>(served.added));
  auto& answers = BuildCounter()
                      .Name("bloomline_answers_total")
                      .Help("Queried keys, by answer.")
                      .Register(*registry);
  for (size_t i = 0; i < served.answers.size(); ++i) {
    answers
        .Add({{"filter", served.name},
              {"answer", AnswerName(static_cast<redis::Answer>(i))}})
        .Increment(static_cast<double>(served.answers[i]));
  }
}

// Returns false if the filter is gone and forgotten.
bool AddGauges(ServedFilter& served, Filters* filters, Incidents* incidents,
               Registry* registry) {
  const auto gauge = [&](const std::string& name, const char* help,
                         auto value) {
    prometheus::BuildGauge()
        .Name("bloomline_filter_" + name)
        .Help(help)
        .Register(*registry)
        .Add({{"filter", served.name}})
        .Set(static_cast<double>(value));
  };
  redis::SharedFilterStats stats;
  const redis::Status status = served.filter.Stats(&stats);
  incidents->NoteRedis(status);
  if (status.code() == redis::Status::Code::kNotFound &&
      filters->Forget(served)) {
    return false;
  }
  gauge("up", "1 if its manifest can be read and trusted.", status.ok());
  if (!status.ok()) return true;
  served.has_existed = true;
  const FilterStats& filter = stats.filter;
  gauge("bytes", "Its memory in Redis, without replicas.", filter.bytes);
  gauge("capacity", "The keys that it was sized for.", filter.capacity);
  gauge("target_rate", "The false-positive rate asked for.",
        filter.target_rate);
  gauge("shards", "Its Redis keys.", stats.shards);
  gauge("unknown_shards", "Shards that cannot answer.", stats.unknown_shards);
  gauge("rebuilding", "1 while a rebuild is open.", stats.rebuilding);
  if (stats.trust == redis::Trust::kReplicas) {
    gauge("replicas", "A shard's fewest replicas that could take over.",
          stats.replicas);
  }
  if (stats.unknown_shards == stats.shards) return true;
  gauge("fill", "The share of bits that are set.", filter.fill);
  gauge("estimated_keys", "Distinct keys.", filter.estimated_keys);
  gauge("rate", "The present false-positive rate.", filter.rate);
  return true;
}

}  // namespace

Metrics::Metrics()
    : requests_(BuildCounter()
                    .Name("bloomline_http_requests_total")
                    .Help("Requests, by route and status.")
                    .Register(registry_)),
      durations_(prometheus::BuildHistogram()
                     .Name("bloomline_http_request_duration_seconds")
                     .Help("From a request's headers to its response.")
                     .Register(registry_)),
      incidents_(&registry_) {}

void Metrics::Observe(const char* route, unsigned status, double seconds) {
  static const prometheus::Histogram::BucketBoundaries bounds = {
      0.0005, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05,
      0.1,    0.2,   0.5,   1,     2,    5,    10};
  requests_.Add({{"route", route}, {"status", std::to_string(status)}})
      .Increment();
  durations_.Add({{"route", route}}, bounds).Observe(seconds);
}

std::string Metrics::Collect(Filters* filters) {
  // While Redis is slow, a scrape should still bring the counters.
  const auto end = std::chrono::steady_clock::now() + std::chrono::seconds(5);
  Registry of_filters;
  for (const auto& served : filters->Kept()) {
    if (std::chrono::steady_clock::now() >= end ||
        AddGauges(*served, filters, &incidents_, &of_filters)) {
      AddCounts(*served, &of_filters);
    }
  }
  const prometheus::TextSerializer serializer;
  return serializer.Serialize(registry_.Collect()) +
         serializer.Serialize(of_filters.Collect());
}

}  // namespace bloomline::service
