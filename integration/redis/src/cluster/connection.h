#ifndef BLOOMLINE_REDIS_CLUSTER_CONNECTION_H_
#define BLOOMLINE_REDIS_CLUSTER_CONNECTION_H_

#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "cluster/protocol.h"
#include "cluster/stream.h"

namespace bloomline::redis::internal {

// A logged-in pipeline to one server. After a failure it must be discarded.
class Connection {
 public:
  // `login` is an encoded command, or empty.
  Connection(const Address& address, const TlsContext* tls,
             const std::string& login);

  void Queue(std::string_view commands, size_t count);

  // As in Stream.
  pollfd Send() { return stream_.Send(); }
  void Receive();

  bool has_all_replies() const { return awaited_ == 0; }
  std::vector<Reply> TakeReplies() { return std::exchange(replies_, {}); }

  // From the text of INFO SERVER. Known once any reply is.
  const std::string& run_id() const { return run_id_; }
  bool is_cluster() const { return is_cluster_; }

 private:
  void Accept(Reply reply);

  Stream stream_;
  std::unique_ptr<redisReader, decltype(&redisReaderFree)> reader_;
  bool awaits_login_;
  std::string held_back_;
  size_t awaited_ = 0;
  std::vector<Reply> replies_;
  std::string run_id_;
  bool is_cluster_ = false;
};

}  // namespace bloomline::redis::internal

#endif  // BLOOMLINE_REDIS_CLUSTER_CONNECTION_H_
