#include "service/http_load.h"

#include <curl/curl.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <mutex>
#include <random>
#include <thread>

namespace bloomline::redis::test {
namespace {

using Clock = std::chrono::steady_clock;

class Connection {
 public:
  explicit Connection(const std::string& token) : curl_(curl_easy_init()) {
    curl_easy_setopt(curl_, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
    curl_easy_setopt(curl_, CURLOPT_XOAUTH2_BEARER, token.c_str());
    curl_easy_setopt(curl_, CURLOPT_NOPROXY, "*");
    curl_easy_setopt(curl_, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl_, CURLOPT_FAILONERROR, 1L);
    curl_easy_setopt(curl_, CURLOPT_WRITEFUNCTION, Append);
  }
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection() { curl_easy_cleanup(curl_); }

  // Returns nothing after a failure.
  std::string Post(const std::string& url, const std::string& body) {
    std::string response;
    curl_easy_setopt(curl_, CURLOPT_URL, url.c_str());
    curl_easy_setopt(curl_, CURLOPT_POSTFIELDS, body.c_str());
    curl_easy_setopt(curl_, CURLOPT_WRITEDATA, &response);
    return curl_easy_perform(curl_) == CURLE_OK ? response : "";
  }

 private:
  static size_t Append(char* bytes, size_t /*one*/, size_t size, void* text) {
    static_cast<std::string*>(text)->append(bytes, size);
    return size;
  }

  CURL* curl_;
};

}  // namespace

HttpLoad HttpLoad::During(const std::string& filter_url,
                          const std::string& token, size_t members,
                          const std::function<void()>& work) {
  constexpr std::chrono::microseconds kGap(1'000'000 / kRequestsPerSecond);
  curl_global_init(CURL_GLOBAL_DEFAULT);
  HttpLoad load;
  std::mutex mutex;
  const Clock::time_point start = Clock::now() + std::chrono::seconds(1);
  std::atomic<Clock::time_point> end = Clock::time_point::max();
  const auto send = [&](size_t index) {
    Connection connection(token);
    std::mt19937_64 random(index);
    for (Clock::time_point due = start + kGap * static_cast<int>(index);
         due < end.load(); due += kGap * static_cast<int>(kConnections)) {
      std::this_thread::sleep_until(due);
      const bool is_add = random() % 10 == 0;
      const size_t key = random() % (is_add ? members : 2 * members);
      const std::string response =
          connection.Post(filter_url + (is_add ? "/add" : "/query"),
                          R"({"keys":["key-)" + std::to_string(key) + R"("]})");
      const std::chrono::duration<double, std::milli> taken =
          Clock::now() - due;
      const auto has = [&](const char* word) {
        return response.find(word) != std::string::npos;
      };
      const std::lock_guard lock(mutex);
      load.milliseconds.push_back(taken.count());
      load.failed +=
          !(has("added") || has("maybe") || (has("absent") && key >= members));
    }
  };
  std::vector<std::thread> threads;
  for (size_t i = 0; i < kConnections; ++i) threads.emplace_back(send, i);
  std::this_thread::sleep_until(start);
  work();
  end = Clock::now();
  for (std::thread& thread : threads) thread.join();
  load.seconds = std::chrono::duration<double>(Clock::now() - start).count();
  std::sort(load.milliseconds.begin(), load.milliseconds.end());
  return load;
}

}  // namespace bloomline::redis::test
