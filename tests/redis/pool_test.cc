// Who gets a connection. No test here needs a command to be sent.

#include "cluster/pool.h"

#include "redis/servers.h"

namespace bloomline::redis::test {
namespace {

using internal::Pool;

class Leases {
 public:
  using Lease = std::unique_ptr<Pool::Lease>;

  // It has yet to try for a connection.
  Lease Queue(std::chrono::milliseconds time_left = std::chrono::hours(1)) {
    return std::make_unique<Pool::Lease>(&pool_, address_,
                                         internal::Clock::now() + time_left);
  }

  Lease Acquire() {
    Lease lease = Queue();
    REQUIRE(lease->TryAcquire());
    return lease;
  }

 private:
  Server server_;
  Pool pool_{server_.Options()};
  internal::Address address_ = {
      "127.0.0.1", static_cast<uint16_t>(std::stoi(server_.port()))};
};

void GiveBack(Leases::Lease lease) { lease->Return(); }

bool GetsOpenOne(const Leases::Lease& lease) {
  return lease->TryAcquire() && lease->was_idle();
}

TEST_CASE("A free connection goes to the first waiter that is not late") {
  Leases leases;
  auto holder = leases.Acquire();
  const auto late = leases.Queue(std::chrono::milliseconds(0));
  const auto first = leases.Queue();
  const auto second = leases.Queue();
  GiveBack(std::move(holder));
  CHECK_FALSE(GetsOpenOne(leases.Queue()));
  CHECK_FALSE(GetsOpenOne(late));
  CHECK_FALSE(GetsOpenOne(second));
  CHECK(GetsOpenOne(first));
}

TEST_CASE("A waiter that gives up passes its connection on") {
  Leases leases;
  auto holder = leases.Acquire();
  auto first = leases.Queue();
  const auto second = leases.Queue();
  const auto newest = leases.Queue();
  const auto* const connection = holder->connection();
  GiveBack(std::move(holder));
  first.reset();
  REQUIRE(second->TryAcquire());
  CHECK(second->connection() == connection);
}

TEST_CASE("The newest waiter opens a connection once none will come free") {
  Leases leases;
  auto holder = leases.Acquire();
  const auto older = leases.Queue();
  const auto newest = leases.Queue();
  SECTION("as it has failed") { holder.reset(); }
  SECTION("as it waits for a replica") { holder->NoteBlocking(); }
  CHECK(newest->TryAcquire());
  CHECK_FALSE(newest->was_idle());
}

TEST_CASE("A waiter opens a connection if another's opening is stuck") {
  Leases leases;
  const auto holder = leases.Acquire();
  const auto waiter = leases.Queue();
  CHECK(Eventually([&] { return waiter->TryAcquire(); }));
  CHECK_FALSE(waiter->was_idle());
}

}  // namespace
}  // namespace bloomline::redis::test
