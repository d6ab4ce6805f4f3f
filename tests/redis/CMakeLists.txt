find_program(REDIS_SERVER redis-server)
find_program(OPENSSL_PROGRAM openssl)
if(NOT REDIS_SERVER OR NOT OPENSSL_PROGRAM)
  bloomline_leave_out("the Redis tests" "redis-server and openssl (Debian: redis-server openssl)")
endif()
set(part "${PROJECT_SOURCE_DIR}/integration/redis")

add_executable(redis_rebuilder rebuilder.cc)
bloomline_configure_target(redis_rebuilder)
target_include_directories(redis_rebuilder PRIVATE ..)
target_link_libraries(redis_rebuilder PRIVATE bloomline::redis)

add_library(redis_test_support OBJECT servers.cc workload.cc)
bloomline_configure_target(redis_test_support)
target_compile_options(redis_test_support PRIVATE -O1)
target_include_directories(redis_test_support PUBLIC "${part}/src")
target_link_libraries(redis_test_support PUBLIC
  bloomline::redis bloomline_internal bloomline_test_support)
target_compile_definitions(redis_test_support PUBLIC
  GOLDEN_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/golden"
  MAKE_CERTIFICATES="${CMAKE_CURRENT_SOURCE_DIR}/make_certificates"
  REBUILDER="$<TARGET_FILE:redis_rebuilder>"
  REDIS_SERVER="${REDIS_SERVER}")

bloomline_add_test(redis_test LIBRARIES redis_test_support
  SOURCES access_test.cc filter_test.cc format_test.cc idle_cluster_test.cc nodes_test.cc
    pool_test.cc rebuild_test.cc)
bloomline_add_test(redis_cluster_test LIBRARIES redis_test_support SOURCES cluster_test.cc)
bloomline_add_test(redis_copies_test LIBRARIES redis_test_support
  SOURCES listed_servers_test.cc migration_test.cc reload_test.cc replicas_test.cc)
set_target_properties(redis_test redis_copies_test redis_test_support
  PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
add_dependencies(redis_cluster_test redis_rebuilder)

add_executable(redis_c_client c_client.c)
bloomline_configure_target(redis_c_client)
set_target_properties(redis_c_client PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_link_libraries(redis_c_client PRIVATE bloomline::redis_shared)
add_test(NAME redis_c_library COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/c_library_test.sh"
  $<TARGET_FILE:redis_c_client> $<TARGET_FILE:bloomline::redis_shared>
  "${part}/include/bloomline_redis.h")

set_tests_properties(redis_test redis_cluster_test redis_copies_test redis_c_library
  PROPERTIES TIMEOUT 600)
