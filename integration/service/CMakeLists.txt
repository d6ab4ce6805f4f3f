find_package(CLI11 2.1 QUIET)
find_package(nlohmann_json 3.9 QUIET)
find_package(Sodium QUIET)
find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(ServicePackages QUIET IMPORTED_TARGET libmicrohttpd>=0.9.71 prometheus-cpp-core)
endif()
if(NOT CLI11_FOUND OR NOT ServicePackages_FOUND OR NOT TARGET bloomline::redis
   OR NOT TARGET bloomline_system)
  bloomline_leave_out("bloomline-serve" "libbloomline_redis, CLI11, fmt, pkg-config, libmicrohttpd \
and prometheus-cpp (Debian: libcli11-dev libfmt-dev pkg-config libmicrohttpd-dev prometheus-cpp-dev)")
endif()

add_executable(bloomline-serve
  bodies.cc
  body_memory.cc
  connections.cc
  filters.cc
  http.cc
  incidents.cc
  listener.cc
  main.cc
  metrics.cc
  routes.cc
  server.cc
  tokens.cc)
bloomline_configure_target(bloomline-serve)
set_target_properties(bloomline-serve PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(bloomline-serve PRIVATE
  bloomline::redis bloomline_redis_private bloomline_system
  CLI11::CLI11 nlohmann_json::nlohmann_json Sodium::Sodium PkgConfig::ServicePackages)
# CLI11 is slow to optimise, and runs once.
set_source_files_properties(main.cc PROPERTIES COMPILE_OPTIONS -O0)

bloomline_install(service TARGETS bloomline-serve)
if(BLOOMLINE_INSTALL)
  install(DIRECTORY deploy/ DESTINATION "${CMAKE_INSTALL_DATADIR}/bloomline")
endif()
