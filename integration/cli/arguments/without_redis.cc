#include "arguments/redis_arguments.h"
#include "output/console.h"

namespace bloomline::cli {

std::function<Exit()> DeclareRedis(CLI::App* command) {
  command->prefix_command();
  return [] {
    return ExitFor(
        Fail("this bloomline was built without Redis support. Install its "
             "packages (Debian: libhiredis-dev libssl-dev libsodium-dev) and "
             "build again"));
  };
}

}  // namespace bloomline::cli
