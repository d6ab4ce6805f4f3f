find_package(CLI11 2.1 QUIET)
if(NOT CLI11_FOUND)
  bloomline_leave_out("the stress test" "CLI11 (Debian: libcli11-dev)")
endif()

add_executable(stress main.cc session.cc settings.cc)
bloomline_configure_target(stress)
target_link_libraries(stress PRIVATE bloomline::rocksdb CLI11::CLI11 Threads::Threads)
# These subclass RocksDB's classes, which may have no RTTI.
set_source_files_properties(session.cc settings.cc PROPERTIES COMPILE_OPTIONS "-O1;-fno-rtti")
set_source_files_properties(main.cc PROPERTIES COMPILE_OPTIONS -O0)

add_test(NAME stress COMMAND stress --operations 600000)
set_tests_properties(stress PROPERTIES PASS_REGULAR_EXPRESSION
  "No difference.* [1-9][0-9]* kills in a flush and [1-9][0-9]* in a compaction. Filters saved [1-9]")
add_test(NAME stress_finds_lost_key COMMAND stress --operations 2000000 --plant-lost-key)
set_tests_properties(stress_finds_lost_key PROPERTIES PASS_REGULAR_EXPRESSION
  "DIFFERENCE: [A-Za-z]*Get of 0x6261616178 ")
