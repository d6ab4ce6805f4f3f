bloomline_add_test(filter_test
  SOURCES
    accuracy_test.cc
    container_test.cc
    counting_test.cc
    guava_form_test.cc
    keys_test.cc
    memory_test.cc
    scalable_test.cc
  LIBRARIES bloomline bloomline_internal bloomline_failing_new)
set_target_properties(filter_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

function(add_plain_program name source)
  add_executable(${name} ${source})
  bloomline_configure_target(${name})
  target_compile_options(${name} PRIVATE -O1)
  target_link_libraries(${name} PRIVATE bloomline)
endfunction()

add_plain_program(filter_c_client c_client.c)
set_target_properties(filter_c_client PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
add_test(NAME filter_c_client COMMAND filter_c_client)

set(golden "${CMAKE_CURRENT_SOURCE_DIR}/golden")
add_plain_program(filter_golden_check golden_check.cc)
add_test(NAME filter_golden COMMAND filter_golden_check "${golden}")
add_test(NAME filter_golden_portable COMMAND filter_golden_check "${golden}" portable)
set_tests_properties(filter_golden_portable PROPERTIES ENVIRONMENT BLOOMLINE_ISA=portable)

# The x86 paths that this CPU may lack, by the means that ../golden has found.
if(QEMU_X86_64 AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  add_test(NAME filter_golden_without_avx2
    COMMAND "${QEMU_X86_64}" -cpu Nehalem $<TARGET_FILE:filter_golden_check> "${golden}" portable)
  add_test(NAME filter_golden_without_avx512
    COMMAND "${QEMU_X86_64}" -cpu Haswell $<TARGET_FILE:filter_golden_check> "${golden}" avx2)
endif()
if(TARGET simulated_avx512)
  add_plain_program(filter_golden_check_avx512 golden_check.cc)
  set_target_properties(filter_golden_check_avx512 PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  target_link_libraries(filter_golden_check_avx512 PRIVATE simulated_avx512)
  add_test(NAME filter_golden_simulated_avx512 COMMAND filter_golden_check_avx512 "${golden}" avx512)
endif()

if(TARGET bloomline-bench)
  add_test(NAME filter_bench COMMAND bloomline-bench blocked --keys 200000 --rounds 1 --rate-probes 1000000)
  set_tests_properties(filter_bench PROPERTIES
    PASS_REGULAR_EXPRESSION "false positives, % +(0\\.9|1\\.0).*2 threads.*No key was lost")
endif()

function(test_against_guava)
  find_program(JAVA java)
  find_file(GUAVA_JAR guava.jar PATH_SUFFIXES share/java share/java/guava)
  if(NOT JAVA OR NOT GUAVA_JAR)
    bloomline_leave_out("the test against Guava"
      "a JDK and Guava (Debian: default-jdk-headless, libguava-java)")
  endif()
  add_plain_program(filter_guava_peer guava_peer.cc)
  add_test(NAME filter_guava COMMAND "${JAVA}" -cp "${GUAVA_JAR}"
    "${CMAKE_CURRENT_SOURCE_DIR}/GuavaCheck.java" $<TARGET_FILE:filter_guava_peer>)
endfunction()
test_against_guava()

add_plain_program(filter_threads_check threads_check.cc)
target_link_libraries(filter_threads_check PRIVATE Threads::Threads)
add_test(NAME filter_threads COMMAND filter_threads_check)

# Another sanitizer would rule this one out.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  return()
endif()

# Only the code that touches a filter's bits is compiled again. It is linked
# ahead of the library, and so replaces the library's own.
bloomline_sources(sources changing)
list(FILTER sources EXCLUDE REGEX "/(avx2|avx512|neon)\\.cc$")
add_library(filter_sanitized OBJECT ${sources})
set_target_properties(filter_sanitized PROPERTIES
  UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 EXPORT_COMPILE_COMMANDS OFF)
target_link_libraries(filter_sanitized PRIVATE bloomline bloomline_internal)
target_compile_options(filter_sanitized PUBLIC -fsanitize=thread -O1 -g1)
target_link_options(filter_sanitized PUBLIC -fsanitize=thread)
target_link_libraries(filter_threads_check PRIVATE filter_sanitized)
set_tests_properties(filter_threads PROPERTIES ENVIRONMENT BLOOMLINE_ISA=portable)
