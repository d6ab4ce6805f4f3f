#include "cluster/connection.h"

#include "cluster/node_info.h"
#include "failure.h"

namespace bloomline::redis::internal {

Connection::Connection(const Address& address, const TlsContext* tls,
                       const std::string& login)
    : stream_(address, tls),
      reader_(redisReaderCreate(), redisReaderFree),
      awaits_login_(!login.empty()) {
  if (!reader_) throw std::bad_alloc();
  stream_.Queue(login);
  stream_.Queue(Encode({"INFO", "server"}));
}

void Connection::Queue(std::string_view commands, size_t count) {
  // Redis drops a client that sends much before it has logged in, so its reason
  // for refusing the log-in would be lost.
  if (run_id_.empty()) {
    held_back_.append(commands);
  } else {
    stream_.Queue(commands);
  }
  awaited_ += count;
}

void Connection::Receive() {
  const std::string_view bytes = stream_.Receive();
  if (bytes.empty()) return;
  redisReaderFeed(reader_.get(), bytes.data(), bytes.size());
  for (;;) {
    void* reply = nullptr;
    if (redisReaderGetReply(reader_.get(), &reply) != REDIS_OK) {
      throw Failure(Code::kUnavailable,
                    "it does not speak Redis's protocol, or wants TLS");
    }
    if (reply == nullptr) return;
    Accept(Reply(static_cast<redisReply*>(reply)));
  }
}

void Connection::Accept(Reply reply) {
  if (std::exchange(awaits_login_, false)) {
    // The server's own words could quote the password.
    if (reply->type != REDIS_REPLY_ERROR) return;
    if (TextOfError(*reply).find("max number of clients") !=
        std::string::npos) {
      throw Failure(Code::kUnavailable, "it has too many clients");
    }
    throw Failure(Code::kDenied, "it refused the user name or password");
  }
  if (run_id_.empty()) {
    const std::string_view info = TextOf(*reply);
    run_id_ = InfoField(info, "run_id");
    // Valkey can use either name.
    is_cluster_ = InfoField(info, "redis_mode") == "cluster" ||
                  InfoField(info, "server_mode") == "cluster";
    if (run_id_.empty()) {
      throw Failure(Code::kUnsupported, "its INFO has no run id");
    }
    stream_.Queue(std::exchange(held_back_, {}));
    return;
  }
  if (awaited_ == 0) throw Failure(Code::kUnavailable, "it replied unasked");
  --awaited_;
  replies_.push_back(std::move(reply));
}

}  // namespace bloomline::redis::internal
