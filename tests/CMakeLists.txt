find_package(Catch2 QUIET)
if(NOT Catch2_FOUND)
  bloomline_leave_out("the tests" "Catch2 2.13 or 3 (Debian: catch2)")
endif()
find_package(Threads REQUIRED)

add_library(bloomline_test_support STATIC support/main.cc)
bloomline_configure_target(bloomline_test_support)
target_compile_options(bloomline_test_support PRIVATE -O0)
target_include_directories(bloomline_test_support PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_definitions(bloomline_test_support PUBLIC
  BLOOMLINE_CATCH2_MAJOR=${Catch2_VERSION_MAJOR})
target_link_libraries(bloomline_test_support PUBLIC Catch2::Catch2 Threads::Threads)

# bloomline_add_test(name SOURCES ... LIBRARIES ...): one Catch2 program.
function(bloomline_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  bloomline_configure_target(${name})
  target_link_libraries(${name} PRIVATE bloomline_test_support ${arg_LIBRARIES})
  # Catch2's macros are slow to optimise, and the code under test is not here.
  target_compile_options(${name} PRIVATE -O1)
  add_test(NAME ${name} COMMAND ${name})
endfunction()

add_subdirectory(lib)
if(TARGET bloomline::rocksdb)
  add_subdirectory(rocksdb)
endif()
if(TARGET bloomline-bench)
  add_subdirectory(bench)
endif()
