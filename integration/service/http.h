#ifndef BLOOMLINE_SERVICE_HTTP_H_
#define BLOOMLINE_SERVICE_HTTP_H_

// What the routes see of HTTP.

#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "bloomline/redis.h"

namespace bloomline::service {

struct Request {
  std::string method;
  std::string path;  // As it was sent: no name of ours needs an escape.
  bool has_query;
  std::string authorization;
  int socket;  // The client's.
};

struct Response {
  unsigned status = 200;
  std::string body = {};
  const char* content_type = "application/json";
  std::vector<std::pair<const char*, std::string>> headers = {};

  // For the log of a refusal. They are constants, so that neither can quote the
  // request as a message may.
  const char* error_code = nullptr;
  const char* note = nullptr;
};

// Ends a request with an error.
class Refusal : public std::runtime_error {
 public:
  Refusal(unsigned status, const char* code, const std::string& cause)
      : std::runtime_error(cause), status_(status), code_(code) {}

  Response ToResponse() const;

 private:
  unsigned status_;
  const char* code_;
};

Refusal RefusalFor(const redis::Status& failure);

}  // namespace bloomline::service

#endif  // BLOOMLINE_SERVICE_HTTP_H_
