bloomline_add_test(filter_test
  SOURCES accuracy_test.cc counting_test.cc keys_test.cc scalable_test.cc
  LIBRARIES bloomline bloomline_internal)
set_target_properties(filter_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
