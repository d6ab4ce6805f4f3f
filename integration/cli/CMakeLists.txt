find_package(CLI11 2.1 QUIET)
find_package(nlohmann_json 3.9 QUIET)
find_package(fmt 8.1 QUIET)
if(NOT CLI11_FOUND OR NOT nlohmann_json_FOUND OR NOT fmt_FOUND OR NOT TARGET bloomline::files
   OR NOT TARGET bloomline_key_reader)
  bloomline_leave_out("the bloomline command" "libbloomline_files, CLI11, nlohmann/json, fmt, \
libmagic and libsodium (Debian: liblz4-dev libcli11-dev nlohmann-json3-dev libfmt-dev \
libmagic-dev libsodium-dev)")
endif()

# All but the use of RocksDB and Redis, so that the tests can also link it without.
add_library(bloomline_cli_objects OBJECT
  commands/build.cc
  commands/change.cc
  commands/dedupe.cc
  commands/inspect.cc
  commands/plan.cc
  commands/query.cc
  files/filter_file.cc
  files/guess_format.cc
  files/merge_output.cc
  files/turn_to_write.cc
  keys/key_count.cc
  keys/key_input.cc
  keys/selection.cc
  main.cc
  output/console.cc
  output/progress.cc
  output/report.cc)
bloomline_configure_target(bloomline_cli_objects)
target_include_directories(bloomline_cli_objects PUBLIC .)
target_link_libraries(bloomline_cli_objects
  PUBLIC bloomline::files bloomline_key_reader bloomline_system CLI11::CLI11
  PRIVATE bloomline_files_private nlohmann_json::nlohmann_json fmt::fmt)
# CLI11 and JSON are slow to optimise, and run once.
set_source_files_properties(main.cc arguments/redis_arguments.cc output/report.cc PROPERTIES COMPILE_OPTIONS -O0)

add_executable(bloomline-cli)
bloomline_configure_target(bloomline-cli)
set_target_properties(bloomline-cli PROPERTIES OUTPUT_NAME bloomline)
target_link_libraries(bloomline-cli PRIVATE bloomline_cli_objects)
if(TARGET bloomline::rocksdb)
  target_sources(bloomline-cli PRIVATE
    database/describe_database.cc database/exact_store.cc database/plan_database.cc database/read_only_database.cc)
  target_link_libraries(bloomline-cli PRIVATE
    bloomline::rocksdb bloomline_rocksdb_private)
else()
  message(STATUS "Bloomline: without RocksDB, the command has no exact dedupe and inspects no database")
  target_sources(bloomline-cli PRIVATE database/without_rocksdb.cc)
endif()
if(TARGET bloomline::redis)
  target_sources(bloomline-cli PRIVATE
    arguments/redis_arguments.cc redis/inherited_secrets.cc redis/redis_commands.cc
    redis/source_command.cc)
  target_link_libraries(bloomline-cli PRIVATE bloomline::redis)
else()
  target_sources(bloomline-cli PRIVATE arguments/without_redis.cc)
endif()

bloomline_install(cli TARGETS bloomline-cli)
