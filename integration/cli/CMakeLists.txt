find_package(CLI11 2.1 QUIET)
find_package(nlohmann_json 3.9 QUIET)
find_package(fmt 8.1 QUIET)
if(NOT CLI11_FOUND OR NOT nlohmann_json_FOUND OR NOT fmt_FOUND OR NOT TARGET bloomline::files)
  bloomline_leave_out("the bloomline command" "libbloomline_files, CLI11, nlohmann/json and fmt \
(Debian: liblz4-dev libcli11-dev nlohmann-json3-dev libfmt-dev)")
endif()

# All but the use of RocksDB and Redis, so that the tests can also link it without.
add_library(bloomline_cli_objects OBJECT
  build.cc
  change.cc
  console.cc
  dedupe.cc
  filter_file.cc
  guess_format.cc
  inspect.cc
  key_doubts.cc
  key_input.cc
  main.cc
  plan.cc
  printable.cc
  progress.cc
  query.cc
  report.cc
  selection.cc
  turn_to_write.cc)
bloomline_configure_target(bloomline_cli_objects)
target_link_libraries(bloomline_cli_objects
  PUBLIC bloomline::files bloomline_key_reader bloomline_units CLI11::CLI11
  PRIVATE bloomline_files_private nlohmann_json::nlohmann_json fmt::fmt)
# CLI11 and JSON are slow to optimise, and run once.
set_source_files_properties(main.cc redis_arguments.cc report.cc PROPERTIES COMPILE_OPTIONS -O0)

add_executable(bloomline-cli)
bloomline_configure_target(bloomline-cli)
set_target_properties(bloomline-cli PROPERTIES OUTPUT_NAME bloomline)
target_link_libraries(bloomline-cli PRIVATE bloomline_cli_objects)
if(TARGET bloomline::rocksdb)
  find_package(Threads REQUIRED)
  target_sources(bloomline-cli PRIVATE
    describe_database.cc exact_store.cc plan_database.cc read_only_database.cc temp_folder.cc)
  target_link_libraries(bloomline-cli PRIVATE
    bloomline::rocksdb bloomline_rocksdb_private Threads::Threads)
else()
  message(STATUS "Bloomline: without RocksDB, the command has no exact dedupe and inspects no database")
  target_sources(bloomline-cli PRIVATE without_rocksdb.cc)
endif()
if(TARGET bloomline::redis)
  target_sources(bloomline-cli PRIVATE
    redis_arguments.cc redis_commands.cc redis_interruption.cc source_command.cc)
  target_link_libraries(bloomline-cli PRIVATE bloomline::redis)
else()
  target_sources(bloomline-cli PRIVATE without_redis.cc)
endif()

bloomline_install(cli TARGETS bloomline-cli)
