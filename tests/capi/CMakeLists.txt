# The shared library goes first, so that the C calls bind to it.
set(both_libraries bloomline::shared bloomline::bloomline)

bloomline_add_test(capi_test
  SOURCES
    bad_input_test.cc
    memory_test.cc
    parity_test.cc
    wrong_size_test.cc
  LIBRARIES ${both_libraries} bloomline_failing_new)
target_compile_options(capi_test PRIVATE -O0)
set_target_properties(capi_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

add_executable(capi_client_1_0 client_1_0.c)
bloomline_configure_target(capi_client_1_0)
set_target_properties(capi_client_1_0 PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_compile_options(capi_client_1_0 PRIVATE -pedantic-errors -Wstrict-prototypes)
target_link_libraries(capi_client_1_0 PRIVATE bloomline::shared)
add_test(NAME capi_client_1_0 COMMAND capi_client_1_0)

add_test(NAME capi_library COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/library_test.sh"
  $<TARGET_FILE:bloomline::shared> $<TARGET_FILE:bloomline::bloomline> "${PROJECT_SOURCE_DIR}/include")

add_executable(capi_probe_cost probe_cost.cc)
bloomline_configure_target(capi_probe_cost)
target_link_libraries(capi_probe_cost PRIVATE ${both_libraries})

find_program(ABIDIFF abidiff)
if(NOT ABIDIFF OR NOT CMAKE_SIZEOF_VOID_P EQUAL 8)
  bloomline_leave_out("the ABI check" "a 64-bit system with abidiff (Debian: abigail-tools)")
endif()

# libbloomline.so again, with the debug information that abidiff reads.
get_target_property(shims bloomline SOURCES)
list(FILTER shims INCLUDE REGEX "capi/[^/]+$")
add_library(capi_abi_library MODULE ${shims})
bloomline_configure_target(capi_abi_library)
set_target_properties(capi_abi_library PROPERTIES EXPORT_COMPILE_COMMANDS OFF
  LINK_DEPENDS "${PROJECT_SOURCE_DIR}/capi/exports.map")
target_compile_options(capi_abi_library PRIVATE -g -O0)
target_link_libraries(capi_abi_library PRIVATE bloomline::bloomline bloomline_internal)
target_link_options(capi_abi_library PRIVATE $<TARGET_PROPERTY:bloomline_shared,LINK_OPTIONS>)

set(abi "${CMAKE_CURRENT_SOURCE_DIR}/abi")
add_test(NAME capi_abi COMMAND "${abi}" check $<TARGET_FILE:capi_abi_library>)
add_custom_target(abi_baseline COMMAND "${abi}" update $<TARGET_FILE:capi_abi_library>)
