// Begins and fills rebuilds of the filter "f" until it is killed. It commits
// none, as its keys are not the test's.
// Usage: rebuilder ADDRESS SECRET CA_FILE CERT_FILE KEY_FILE

#include "redis/keys.h"

int main(int argc, char** argv) {
  namespace redis = bloomline::redis;
  if (argc != 6) return 2;
  redis::ClientOptions options;
  options.addresses = {argv[1]};
  options.secret = argv[2];
  options.tls = true;
  options.ca_file = argv[3];
  options.cert_file = argv[4];
  options.key_file = argv[5];
  redis::Client client;
  redis::SharedFilter filter;
  if (!redis::Client::Create(options, &client).ok() ||
      !client.Open("f", &filter).ok()) {
    return 2;
  }
  const redis::test::Keys keys(0, 5000);
  for (redis::Rebuild rebuild; filter.BeginRebuild({}, &rebuild).ok();) {
    if (!keys.AddTo(rebuild).ok() || !rebuild.Flush().ok()) break;
  }
  return 1;
}
