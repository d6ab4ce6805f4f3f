bloomline_add_test(bench_test SOURCES bench_test.cc LIBRARIES bloomline_bench_runs)
target_compile_options(bench_test PRIVATE -O0)

find_program(BLOOMLINE_JQ jq)
if(NOT BLOOMLINE_JQ)
  bloomline_leave_out("the test of bloomline-bench's command line" "jq")
endif()
add_test(NAME bench_command COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/command_test.sh"
  $<TARGET_FILE:bloomline-bench>)
