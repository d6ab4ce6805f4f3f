set(policy_dir "${PROJECT_SOURCE_DIR}/integration/rocksdb")

bloomline_add_test(rocksdb_test
  SOURCES
    arbiter_test.cc
    automatic_budget_test.cc
    bits_test.cc
    budget_files_test.cc
    budget_memory_test.cc
    budget_options_test.cc
    budget_test.cc
    cache_share_test.cc
    cache_test.cc
    checksums_test.cc
    database_test.cc
    exact_prefixes_test.cc
    failure_test.cc
    filter_pool_test.cc
    indexes_test.cc
    levels_test.cc
    options_test.cc
    prediction_test.cc
    report_test.cc
    rewrite_test.cc
    scan_test.cc
    scan_transaction_test.cc
    seek_pool_test.cc
    seek_transaction_test.cc
    support.cc
    switching_test.cc
    transform_test.cc
    unchecked_comparator_test.cc
    wrapping_test.cc
  LIBRARIES bloomline::rocksdb bloomline::bloomline bloomline_internal bloomline_rocksdb_private
            bloomline_failing_new)
target_include_directories(rocksdb_test PRIVATE "${policy_dir}/src")
# RocksDB's and Catch2's headers take longer to compile than the tests do.
target_compile_options(rocksdb_test PRIVATE -O0)
set_target_properties(rocksdb_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

# Ordinary programs, each under stock RocksDB and under a budget.
bloomline_add_test(rocksdb_guest_test
  SOURCES
    guest_cache_test.cc
    guest_files_test.cc
    guest_options_test.cc
    guest_process_test.cc
    guest_report_test.cc
    guest_stall_test.cc
    guest_tools_test.cc
    guest_way_out_test.cc
    own_process.cc
    seek_test.cc
    support.cc
  LIBRARIES bloomline::rocksdb bloomline_internal bloomline_rocksdb_private bloomline_failing_new)
target_include_directories(rocksdb_guest_test PRIVATE "${policy_dir}/src")
target_compile_options(rocksdb_guest_test PRIVATE -O0)
set_target_properties(rocksdb_guest_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

add_executable(rocksdb_c_client c_client.c)
bloomline_configure_target(rocksdb_c_client)
set_target_properties(rocksdb_c_client PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_link_libraries(rocksdb_c_client PRIVATE bloomline::rocksdb_shared)
add_test(NAME rocksdb_c_client COMMAND rocksdb_c_client "${CMAKE_CURRENT_BINARY_DIR}/c_client.db")

add_test(NAME rocksdb_exports COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/exports_test.sh"
  $<TARGET_FILE:bloomline::rocksdb_shared> "${policy_dir}/include")

add_test(NAME rocksdb_headers COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/headers_test.sh"
  "${CMAKE_CXX_COMPILER}" "${policy_dir}/private/bloomline/internal/filter_bits.h")

add_library(rocksdb_other_release MODULE other_release.cc)
bloomline_configure_target(rocksdb_other_release)
target_include_directories(rocksdb_other_release SYSTEM PRIVATE "${RocksDB_INCLUDE_DIR}")
add_test(NAME rocksdb_mismatch COMMAND rocksdb_c_client)
set_tests_properties(rocksdb_mismatch PROPERTIES
  LABELS preload
  ENVIRONMENT LD_PRELOAD=$<TARGET_FILE:rocksdb_other_release>
  PASS_REGULAR_EXPRESSION "refused: .* compiled for RocksDB .* has RocksDB [0-9]+\\.99")

add_custom_target(rocksdb_tests)
add_dependencies(rocksdb_tests rocksdb_test rocksdb_guest_test rocksdb_c_client rocksdb_other_release)

find_library(JEMALLOC_LIBRARY NAMES libjemalloc.so.2)
if(NOT JEMALLOC_LIBRARY)
  bloomline_leave_out("the tests under jemalloc and RocksDB's tools" "jemalloc (Debian: libjemalloc2)")
endif()
add_test(NAME rocksdb_jemalloc COMMAND rocksdb_test [allocator])
set_tests_properties(rocksdb_jemalloc PROPERTIES
  LABELS preload ENVIRONMENT LD_PRELOAD=${JEMALLOC_LIBRARY})

# Only the tools of this RocksDB can load a policy that was compiled for it.
cmake_path(SET tools_dir NORMALIZE "${RocksDB_INCLUDE_DIR}/../bin")
if(NOT EXISTS "${tools_dir}/db_bench")
  bloomline_leave_out("the test of RocksDB's tools" "db_bench and ldb (Debian: rocksdb-tools)")
endif()
add_test(NAME rocksdb_tools COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/tools_test.sh"
  $<TARGET_FILE:bloomline::rocksdb_shared> "${tools_dir}")
set_tests_properties(rocksdb_tools PROPERTIES LABELS preload)
