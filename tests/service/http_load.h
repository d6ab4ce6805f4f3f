#ifndef BLOOMLINE_TESTS_SERVICE_HTTP_LOAD_H_
#define BLOOMLINE_TESTS_SERVICE_HTTP_LOAD_H_

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

namespace bloomline::redis::test {

struct HttpLoad {
  static constexpr size_t kConnections = 100;
  static constexpr size_t kRequestsPerSecond = 5000;

  // Sends single keys on a fixed schedule while `work` runs: a tenth are adds,
  // and the rest queries, half for keys numbered below `members`.
  static HttpLoad During(const std::string& filter_url,
                         const std::string& token, size_t members,
                         const std::function<void()>& work);

  double Percentile(double share) const {
    return milliseconds[static_cast<size_t>(
        share * static_cast<double>(milliseconds.size() - 1))];
  }

  // Sorted. Each counts from when its request was due, not from when it left.
  std::vector<double> milliseconds;
  size_t failed = 0;  // An error, "unknown", or "absent" for a member.
  double seconds = 0;
};

}  // namespace bloomline::redis::test

#endif  // BLOOMLINE_TESTS_SERVICE_HTTP_LOAD_H_
