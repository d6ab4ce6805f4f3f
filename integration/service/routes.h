#ifndef BLOOMLINE_SERVICE_ROUTES_H_
#define BLOOMLINE_SERVICE_ROUTES_H_

#include <cstddef>
#include <functional>
#include <string>

#include "filters.h"
#include "http.h"
#include "metrics.h"
#include "tokens.h"

namespace bloomline::service {

struct Service {
  const Tokens tokens;
  const size_t max_batch_keys;
  Filters filters;
  Metrics metrics = {};
};

// What to do with a request, as its headers decide.
struct Dispatch {
  const char* route = "none";  // For the metrics.
  std::function<Response(const std::string& body)> handle;

  // If `handle` is empty, this is sent, and the body is not kept.
  Response refusal = {};

  // A health check or a scrape. It is served however busy we are, and its body
  // is not kept.
  bool is_monitoring = false;
};

Dispatch Route(Service* service, const Request& request);

}  // namespace bloomline::service

#endif  // BLOOMLINE_SERVICE_ROUTES_H_
