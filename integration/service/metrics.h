#ifndef BLOOMLINE_SERVICE_METRICS_H_
#define BLOOMLINE_SERVICE_METRICS_H_

#include <prometheus/counter.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>

#include <string>

#include "filters.h"
#include "incidents.h"

namespace bloomline::service {

class Metrics {
 public:
  Metrics();

  Incidents& incidents() { return incidents_; }

  void Observe(const char* route, unsigned status, double seconds);

  // In Prometheus's text format. This asks Redis about each kept filter.
  std::string Collect(Filters* filters);

 private:
  prometheus::Registry registry_;
  prometheus::Family<prometheus::Counter>& requests_;
  prometheus::Family<prometheus::Histogram>& durations_;
  Incidents incidents_;
};

}  // namespace bloomline::service

#endif  // BLOOMLINE_SERVICE_METRICS_H_
