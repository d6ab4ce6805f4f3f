find_program(JQ jq)
find_program(LZ4_PROGRAM lz4)
if(NOT JQ OR NOT LZ4_PROGRAM)
  bloomline_leave_out("the command's tests" "jq and lz4 (Debian: jq lz4)")
endif()

# Runs <name>_test.sh on `program`, with further arguments of its own.
function(bloomline_add_cli_test name program)
  add_test(NAME cli_${name}
           COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.sh" $<TARGET_FILE:${program}> ${ARGN})
  set_tests_properties(cli_${name} PROPERTIES TIMEOUT 120)
endfunction()

foreach(name filters key_files merging replacing reports sharing)
  bloomline_add_cli_test(${name} bloomline-cli)
endforeach()

add_library(cli_failing_folder_sync MODULE failing_folder_sync.c)
bloomline_configure_target(cli_failing_folder_sync)
bloomline_add_cli_test(failures bloomline-cli $<TARGET_FILE:cli_failing_folder_sync>)

add_executable(cli_alone "${PROJECT_SOURCE_DIR}/integration/cli/arguments/without_redis.cc"
                         "${PROJECT_SOURCE_DIR}/integration/cli/database/without_rocksdb.cc")
bloomline_configure_target(cli_alone)
target_compile_options(cli_alone PRIVATE -O0)
target_link_libraries(cli_alone PRIVATE bloomline_cli_objects)
bloomline_add_cli_test(alone cli_alone)

if(TARGET bloomline::rocksdb)
  add_executable(cli_make_database make_database.c)
  bloomline_configure_target(cli_make_database)
  target_link_libraries(cli_make_database PRIVATE bloomline::rocksdb)
  bloomline_add_cli_test(database bloomline-cli $<TARGET_FILE:cli_make_database>)
  bloomline_add_cli_test(dedupe bloomline-cli)
endif()

if(TARGET bloomline::redis AND REDIS_SERVER)
  bloomline_add_cli_test(redis bloomline-cli)
endif()

find_program(SETFACL setfacl)
if(NOT SETFACL)
  bloomline_leave_out("the test of permissions" "setfacl (Debian: acl)")
endif()
bloomline_add_cli_test(permissions bloomline-cli)
set_tests_properties(cli_permissions PROPERTIES SKIP_RETURN_CODE 77)
