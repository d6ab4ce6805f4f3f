bloomline_add_test(core_test
  SOURCES round_trip_test.cc
  LIBRARIES bloomline bloomline_internal)
set_target_properties(core_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
