find_package(Threads REQUIRED)
bloomline_add_test(files_test SOURCES read_test.cc replace_test.cc save_test.cc update_test.cc
                   LIBRARIES bloomline::files bloomline_files_private Threads::Threads)
target_compile_options(files_test PRIVATE -O0)
set_target_properties(files_test PROPERTIES UNITY_BUILD ON)

if(TARGET bloomline::files_shared)
  add_executable(files_c_client c_client.c)
  bloomline_configure_target(files_c_client)
  set_target_properties(files_c_client PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
  target_link_libraries(files_c_client PRIVATE bloomline::files_shared)
  add_test(NAME files_c_client COMMAND files_c_client)
endif()
