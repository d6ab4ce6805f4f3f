find_package(CLI11 2.1 QUIET)
if(NOT CLI11_FOUND)
  bloomline_leave_out("the stress test" "CLI11 (Debian: libcli11-dev)")
endif()

add_library(stress_objects OBJECT
  iterator_pair.cc main.cc scan_session.cc seek_session.cc session.cc settings.cc)
target_include_directories(stress_objects PRIVATE ..)
bloomline_configure_target(stress_objects)
target_link_libraries(stress_objects PUBLIC bloomline::rocksdb CLI11::CLI11 Threads::Threads)
add_executable(stress resizer.cc)
bloomline_configure_target(stress)
target_include_directories(stress PRIVATE "${PROJECT_SOURCE_DIR}/integration/rocksdb/src")
target_link_libraries(stress PRIVATE stress_objects bloomline_internal bloomline_rocksdb_private)
# These subclass RocksDB's classes, which may have no RTTI.
set_source_files_properties(iterator_pair.cc scan_session.cc seek_session.cc session.cc settings.cc
  PROPERTIES COMPILE_OPTIONS "-O1;-fno-rtti")
set_source_files_properties(main.cc PROPERTIES COMPILE_OPTIONS -O0)

add_test(NAME stress COMMAND stress --operations 600000)
set_tests_properties(stress PROPERTIES PASS_REGULAR_EXPRESSION
  "No difference.* [1-9][0-9]* kills in a flush and [1-9][0-9]* in a compaction. Filters saved [1-9].*rewrote [1-9].*reload [1-9]")
add_test(NAME stress_finds_lost_key COMMAND stress --operations 2000000 --plant-lost-key)
set_tests_properties(stress_finds_lost_key PROPERTIES PASS_REGULAR_EXPRESSION
  "DIFFERENCE: [A-Za-z]*Get of 0x6261616178 ")

add_test(NAME stress_scans COMMAND stress --operations 200000 --only-scans)
set_tests_properties(stress_scans PROPERTIES PASS_REGULAR_EXPRESSION
  "No difference.*[1-9][0-9]* files were ingested.* skipped [1-9]")
add_test(NAME stress_finds_lost_prefix COMMAND stress --operations 2000000 --plant-lost-prefix)
set_tests_properties(stress_finds_lost_prefix PROPERTIES PASS_REGULAR_EXPRESSION
  "DIFFERENCE: [A-Za-z]* in a scan from 0x612F")

add_test(NAME stress_seeks COMMAND stress --operations 1000000 --only-seeks)
set_tests_properties(stress_seeks PROPERTIES PASS_REGULAR_EXPRESSION
  "No difference.* [1-9][0-9]* iterator moves.* [1-9][0-9]* placeholders")

# Another sanitizer would rule this one out.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  return()
endif()

# The policy is compiled again under ThreadSanitizer. RocksDB is not, so what it
# copies and frees is ignored: the atomics that make that safe are invisible.
bloomline_sources(policy_sources rocksdb)
add_library(stress_sanitized_policy OBJECT ${policy_sources} resizer.cc)
bloomline_configure_target(stress_sanitized_policy)
set_target_properties(stress_sanitized_policy PROPERTIES
  UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 EXPORT_COMPILE_COMMANDS OFF)
target_include_directories(stress_sanitized_policy PRIVATE
  "${PROJECT_SOURCE_DIR}/integration/rocksdb/include" "${PROJECT_SOURCE_DIR}/integration/rocksdb/src")
target_link_libraries(stress_sanitized_policy PRIVATE
  bloomline::bloomline bloomline_internal bloomline_rocksdb_private)
target_compile_options(stress_sanitized_policy PRIVATE -fsanitize=thread -O0 -g1 -UNDEBUG)

add_executable(stress_threads)
bloomline_configure_target(stress_threads)
target_link_libraries(stress_threads PRIVATE stress_sanitized_policy stress_objects)
target_link_options(stress_threads PRIVATE -fsanitize=thread)
add_test(NAME stress_threads COMMAND stress_threads --operations 100000 --only-budgets)
add_test(NAME stress_threads_seeks COMMAND stress_threads --operations 200000 --only-seeks)
set_tests_properties(stress_threads stress_threads_seeks PROPERTIES
  ENVIRONMENT "TSAN_OPTIONS=halt_on_error=1:atexit_sleep_ms=0:ignore_interceptors_accesses=1:suppressions=${CMAKE_CURRENT_SOURCE_DIR}/tsan_suppressions")
set_tests_properties(stress_threads_seeks PROPERTIES
  PASS_REGULAR_EXPRESSION "No difference.* [1-9][0-9]* placeholders")
set_tests_properties(stress_threads PROPERTIES
  PASS_REGULAR_EXPRESSION "No difference.*rewrote [1-9].*reload [1-9]")
