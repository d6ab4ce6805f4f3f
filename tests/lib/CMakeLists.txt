bloomline_add_test(core_test
  SOURCES
    allocation_test.cc
    budget_test.cc
    builder_test.cc
    damage_test.cc
    format_test.cc
    large_test.cc
    poor_hashes_test.cc
    rate_test.cc
    reader_test.cc
    round_trip_test.cc
    scan_test.cc
    seek_test.cc
    seek_usefulness_test.cc
    sizing_test.cc
    thinning_test.cc
  LIBRARIES bloomline bloomline_internal bloomline_failing_new)
target_compile_definitions(core_test PRIVATE
  BLOOMLINE_GOLDEN_FOLDER="${PROJECT_SOURCE_DIR}/tests/golden")
set_target_properties(core_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
set_tests_properties(core_test PROPERTIES TIMEOUT 600)

add_test(NAME core_layers
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/layers_test.sh" "${PROJECT_SOURCE_DIR}")
