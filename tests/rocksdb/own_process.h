#ifndef BLOOMLINE_TESTS_ROCKSDB_OWN_PROCESS_H_
#define BLOOMLINE_TESTS_ROCKSDB_OWN_PROCESS_H_

// For programs that fork, exit, take signals or may hang.

#include <functional>
#include <string>
#include <vector>

namespace bloomline {

// Runs `program` once for each of `specs`, each time in a new process that has
// no threads yet, and checks that it exits with 0. Returns what each printed.
//
// The new process runs the calling test case from its start. So call this
// first, from a case that has no sections or generators, and no comma in its
// name.
std::vector<std::string> RunInOwnProcess(
    const std::vector<std::string>& specs,
    const std::function<void(const std::string& spec)>& program);

// Forks, and requires that `work` returns in the child. There a failed REQUIRE
// counts, but a failed CHECK does not.
void RunInFork(const std::function<void()>& work);

}  // namespace bloomline

#endif  // BLOOMLINE_TESTS_ROCKSDB_OWN_PROCESS_H_
