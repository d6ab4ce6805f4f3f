find_package(CLI11 2.1 QUIET)
find_package(fmt 8.1 QUIET)
find_package(nlohmann_json 3.9 QUIET)
if(NOT TARGET bloomline::rocksdb OR NOT CLI11_FOUND OR NOT fmt_FOUND OR NOT nlohmann_json_FOUND
   OR NOT TARGET bloomline_key_reader)
  bloomline_leave_out("bloomline-bench" "the RocksDB policy, CLI11, fmt, nlohmann-json, \
libmagic and libsodium (Debian: libcli11-dev libfmt-dev nlohmann-json3-dev libmagic-dev \
libsodium-dev)")
endif()

add_library(bloomline_bench_runs STATIC
  blocked/blocked_run.cc
  blocked/contenders.cc
  chart.cc
  db/database_run.cc
  engine/database.cc
  engine/engine.cc
  engine/lookups.cc
  filters/filter_shelf.cc
  filters/filters_run.cc
  memory/cell.cc
  memory/disk_run.cc
  memory/expert.cc
  memory/memory_run.cc
  memory/open_store.cc
  memory/rows.cc
  memory/store.cc
  memory/tuning.cc
  scans/scan_workload.cc
  scans/scans_run.cc
  seeks/seek_counts.cc
  seeks/seek_reader.cc
  seeks/seek_rows.cc
  seeks/seek_store.cc
  seeks/seek_times.cc
  seeks/seeks_run.cc
  subjects/boost_policy.cc
  subjects/key_set.cc
  subjects/policies.cc
  support/gnuplot.cc
  support/heap_meter.cc
  support/report.cc
  workloads/cost_runs.cc
  workloads/live_database.cc
  workloads/stage_runs.cc
  workloads/trial.cc
  workloads/workload_run.cc)
bloomline_configure_target(bloomline_bench_runs)
target_include_directories(bloomline_bench_runs PUBLIC .)
target_link_libraries(bloomline_bench_runs
  PUBLIC bloomline::bloomline bloomline::rocksdb bloomline_internal bloomline_key_reader
         bloomline_rocksdb_private bloomline_system fmt::fmt
  PRIVATE nlohmann_json::nlohmann_json)
# RocksDB's headers take longer to compile than this code does.
set_target_properties(bloomline_bench_runs PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
set_source_files_properties(subjects/boost_policy.cc support/heap_meter.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_executable(bloomline-bench arguments.cc main.cc)
bloomline_configure_target(bloomline-bench)
target_link_libraries(bloomline-bench PRIVATE bloomline_bench_runs CLI11::CLI11)

# Nothing in these is timed, and their libraries are slow to optimise.
set_source_files_properties(arguments.cc main.cc support/report.cc PROPERTIES COMPILE_OPTIONS -O0)

# Set by ./native. The linker takes these objects in place of the library's own.
if(BLOOMLINE_BENCH_ROCKSDB_SOURCES)
  set(tree "${BLOOMLINE_BENCH_ROCKSDB_SOURCES}")
  add_library(native_filters OBJECT "${tree}/table/block_based/filter_policy.cc" "${tree}/util/hash.cc")
  target_include_directories(native_filters PRIVATE "${tree}" "${tree}/include")
  target_compile_features(native_filters PRIVATE cxx_std_20)
  target_compile_options(native_filters PRIVATE -O3 -march=native)
  target_compile_definitions(native_filters PRIVATE NDEBUG OS_LINUX ROCKSDB_PLATFORM_POSIX
    ROCKSDB_MALLOC_USABLE_SIZE HAVE_UINT128_EXTENSION)
  target_link_libraries(bloomline-bench PRIVATE native_filters)
  set_property(SOURCE support/report.cc APPEND PROPERTY COMPILE_DEFINITIONS BLOOMLINE_BENCH_NATIVE_FILTERS)
endif()

# Boost.Bloom is an optional peer.
find_path(BLOOMLINE_BOOST_INCLUDE_DIR boost/bloom.hpp DOC "Headers of Boost 1.90 or later")
if(BLOOMLINE_BOOST_INCLUDE_DIR)
  target_include_directories(bloomline_bench_runs SYSTEM PRIVATE "${BLOOMLINE_BOOST_INCLUDE_DIR}")
  target_compile_definitions(bloomline_bench_runs PUBLIC BLOOMLINE_BENCH_HAS_BOOST=1)
  target_sources(bloomline_bench_runs PRIVATE blocked/boost_contenders.cc)
  # It is called only on a CPU that has these.
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    set_source_files_properties(blocked/boost_contenders.cc PROPERTIES COMPILE_OPTIONS "-mavx2;-mbmi;-mbmi2")
  endif()
endif()

bloomline_install(bench TARGETS bloomline-bench)
