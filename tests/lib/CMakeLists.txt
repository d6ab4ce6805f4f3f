bloomline_add_test(core_test
  SOURCES builder_test.cc poor_hashes_test.cc rate_test.cc round_trip_test.cc sizing_test.cc
  LIBRARIES bloomline bloomline_internal)
target_include_directories(core_test PRIVATE "${PROJECT_SOURCE_DIR}/lib")
set_target_properties(core_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
set_tests_properties(core_test PROPERTIES TIMEOUT 600)
