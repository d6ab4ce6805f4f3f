find_package(Hiredis QUIET)
find_package(OpenSSL 3 QUIET)
find_package(Sodium QUIET)
find_package(nlohmann_json 3.9 QUIET)
if(NOT Hiredis_FOUND OR NOT OpenSSL_FOUND OR NOT Sodium_FOUND OR NOT nlohmann_json_FOUND)
  bloomline_leave_out("libbloomline_redis" "hiredis, OpenSSL 3, libsodium and nlohmann/json \
(Debian: libhiredis-dev libssl-dev libsodium-dev nlohmann-json3-dev)")
endif()
find_package(Threads REQUIRED)
set(dependencies Hiredis::Hiredis OpenSSL::SSL OpenSSL::Crypto Sodium::Sodium Threads::Threads)

# For our programs. Never installed.
add_library(bloomline_redis_private INTERFACE)
target_include_directories(bloomline_redis_private INTERFACE private)

add_library(bloomline_redis_objects OBJECT
  src/api.cc
  src/c_api.cc
  src/cluster/cluster.cc
  src/cluster/connection.cc
  src/cluster/host_names.cc
  src/cluster/listed_servers.cc
  src/cluster/node_info.cc
  src/cluster/nodes.cc
  src/cluster/pool.cc
  src/cluster/protocol.cc
  src/cluster/slots.cc
  src/cluster/stream.cc
  src/cluster/tls.cc
  src/filter/begin_rebuild.cc
  src/filter/homes.cc
  src/filter/key_count.cc
  src/filter/key_names.cc
  src/filter/keyed_hash.cc
  src/filter/keys.cc
  src/filter/listing.cc
  src/filter/manifest.cc
  src/filter/manifest_store.cc
  src/filter/rebuild.cc
  src/filter/removal.cc
  src/filter/shape.cc
  src/filter/shard_writes.cc
  src/filter/stats.cc
  src/filter/survey.cc
  src/secrets.cc)
bloomline_configure_target(bloomline_redis_objects)
# The standard headers take longer to compile and lint than these files do.
set_target_properties(bloomline_redis_objects PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
set_source_files_properties(src/c_api.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(bloomline_redis_objects PRIVATE include src)
target_link_libraries(bloomline_redis_objects PRIVATE bloomline::bloomline bloomline_internal
  bloomline_redis_private nlohmann_json::nlohmann_json ${dependencies})

# As in the core, the static library has C and C++ calls, and the shared one C.
add_library(bloomline_redis STATIC $<TARGET_OBJECTS:bloomline_redis_objects>)
target_link_libraries(bloomline_redis PUBLIC bloomline::bloomline)

add_library(bloomline_redis_shared SHARED $<TARGET_OBJECTS:bloomline_redis_objects>)
target_link_libraries(bloomline_redis_shared PRIVATE bloomline::bloomline)
bloomline_version_library(bloomline_redis_shared)

foreach(name redis redis_shared)
  add_library(bloomline::${name} ALIAS bloomline_${name})
  set_target_properties(bloomline_${name} PROPERTIES OUTPUT_NAME bloomline_redis EXPORT_NAME ${name})
  target_include_directories(bloomline_${name} PUBLIC
    "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include;${PROJECT_SOURCE_DIR}/include>"
    "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
  target_link_libraries(bloomline_${name} PRIVATE ${dependencies})
endforeach()

bloomline_install(redis
  DESCRIPTION "Bloomline's filters shared over Redis"
  TARGETS bloomline_redis bloomline_redis_shared
  HEADERS include
  PARTS core
  PACKAGES Threads Hiredis "OpenSSL 3" Sodium
  STATIC_LIBS -lhiredis -lssl -lcrypto -lsodium -pthread)
