# The shared library goes first, so that the C calls bind to it.
set(both_libraries bloomline::shared bloomline::bloomline)

add_executable(capi_probe_cost probe_cost.cc)
bloomline_configure_target(capi_probe_cost)
target_link_libraries(capi_probe_cost PRIVATE ${both_libraries})
