# bloomline_add_example(source LIBRARIES ... [ARGUMENTS ...]) builds the program
# example_<stem of source>, and runs it as a test in a folder of its own.
function(bloomline_add_example source)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LIBRARIES;ARGUMENTS")
  cmake_path(GET source STEM stem)
  set(name example_${stem})
  add_executable(${name} ${source})
  bloomline_configure_target(${name})
  set_target_properties(${name} PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES})
  file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/${stem}")
  add_test(NAME ${name} COMMAND ${name} ${arg_ARGUMENTS}
           WORKING_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/${stem}")
endfunction()

bloomline_add_example(sorted_tables.c LIBRARIES bloomline::bloomline ARGUMENTS .)
bloomline_add_example(user_names.cc LIBRARIES bloomline::bloomline)
if(TARGET bloomline::files)
  find_package(Threads REQUIRED)
  bloomline_add_example(url_blocklist.cc LIBRARIES bloomline::files Threads::Threads
                        ARGUMENTS blocklist.filter)
endif()
