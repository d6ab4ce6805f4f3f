// A URL blocklist that is built offline, shipped as a file, and swapped into a
// service whose requests go on meanwhile.
//
// Usage: example_url_blocklist FILE

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <thread>
#include <utility>

#include "bloomline/builder.h"
#include "bloomline/files.h"
#include "bloomline/filter_holder.h"

namespace {

std::string Url(int number) {
  return "https://bad.example/" + std::to_string(number);
}

// Offline. All URLs are known, so the smallest layout will do. From a shell:
//   bloomline build urls.txt --kind compact --rate 1e-6 -o FILE
bloomline::Status Publish(int urls, const std::string& path) {
  bloomline::Sizing sizing;
  bloomline::Status status =
      bloomline::Sizing::ForRate(bloomline::Layout::kCompact, 1e-6, &sizing);
  bloomline::Builder builder(sizing);
  for (int i = 0; i < urls; ++i) builder.Add(Url(i));

  std::string block;
  bloomline::Filter filter;
  if (status.ok()) status = builder.Finish(&block);
  if (status.ok()) status = bloomline::Filter::OpenBlock(block, &filter);
  return status.ok() ? bloomline::SaveFile(filter, path) : status;
}

// In the service. After a damaged delivery the old list stays in force.
bloomline::Status Reload(const std::string& path,
                         bloomline::FilterHolder* blocklist) {
  bloomline::Filter next;
  const bloomline::Status status = bloomline::OpenFile(path, {}, &next);
  if (status.ok()) blocklist->Swap(std::move(next));
  return status;
}

void Check(bloomline::Status status) {
  if (status.ok()) return;
  std::fprintf(stderr, "%s\n", status.message());
  std::_Exit(1);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  const std::string path = argv[1];

  bloomline::FilterHolder blocklist;
  Check(Publish(100'000, path));
  Check(Reload(path, &blocklist));
  const bool known_before = blocklist.Get().MayContain(Url(150'000));

  // A real service would confirm each "maybe" with the list's publisher.
  std::atomic<bool> running = true;
  int missed = 0;
  std::thread requests([&] {
    for (int i = 0; running; i = (i + 1) % 100'000) {
      if (!blocklist.Get().MayContain(Url(i))) ++missed;
    }
  });
  Check(Publish(200'000, path));
  Check(Reload(path, &blocklist));
  running = false;
  requests.join();

  const bool known_after = blocklist.Get().MayContain(Url(150'000));
  std::printf("a newly listed URL: %s, then %s; %d missed during the swap\n",
              known_before ? "maybe" : "absent",
              known_after ? "maybe" : "absent", missed);
  return !known_before && known_after && missed == 0 ? 0 : 1;
}
