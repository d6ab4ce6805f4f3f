set(golden "${CMAKE_CURRENT_SOURCE_DIR}")

add_library(golden_check_main OBJECT check.cc)
bloomline_configure_target(golden_check_main)
target_compile_options(golden_check_main PRIVATE -O1)
target_include_directories(golden_check_main PUBLIC ..)
target_link_libraries(golden_check_main PUBLIC bloomline bloomline_internal)

add_executable(golden_check)
target_link_libraries(golden_check PRIVATE golden_check_main)
add_test(NAME golden COMMAND golden_check "${golden}")
add_test(NAME golden_forced_portable COMMAND golden_check "${golden}" portable)
set_tests_properties(golden_forced_portable PROPERTIES ENVIRONMENT BLOOMLINE_ISA=portable)

# The rest lets an x86-64 Linux machine check the paths that its CPU lacks.
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  return()
endif()

function(test_older_x86)
  find_program(QEMU_X86_64 qemu-x86_64)
  if(NOT QEMU_X86_64)
    bloomline_leave_out("the tests on older x86 CPUs" "qemu-x86_64 (Debian: qemu-user)")
  endif()
  add_test(NAME golden_without_avx2
    COMMAND "${QEMU_X86_64}" -cpu Nehalem $<TARGET_FILE:golden_check> "${golden}" portable)
  add_test(NAME golden_without_avx512
    COMMAND "${QEMU_X86_64}" -cpu Haswell $<TARGET_FILE:golden_check> "${golden}" avx2)
  # Asking for a path that the CPU lacks must give the best that it has.
  set_tests_properties(golden_without_avx2 PROPERTIES ENVIRONMENT BLOOMLINE_ISA=avx2)
  set_tests_properties(golden_without_avx512 PROPERTIES ENVIRONMENT BLOOMLINE_ISA=avx512)
endfunction()

function(test_simulated_avx512)
  find_path(SIMDE_INCLUDE_DIR simde/x86/avx512.h)
  if(NOT SIMDE_INCLUDE_DIR)
    bloomline_leave_out("the simulated AVX-512 test" "SIMDe (Debian: libsimde-dev)")
  endif()
  add_library(simulated_avx512 OBJECT simulated_avx512.cc)
  bloomline_configure_target(simulated_avx512)
  # SIMDe multiplies signed integers where the hardware wraps.
  target_compile_options(simulated_avx512 PRIVATE -O0 -fwrapv -Wno-psabi)
  target_include_directories(simulated_avx512 SYSTEM PRIVATE "${SIMDE_INCLUDE_DIR}")
  target_link_libraries(simulated_avx512 PRIVATE bloomline bloomline_internal)
  add_executable(golden_check_avx512)
  target_link_libraries(golden_check_avx512 PRIVATE golden_check_main simulated_avx512)
  add_test(NAME golden_simulated_avx512 COMMAND golden_check_avx512 "${golden}" avx512)
endfunction()

function(test_other_architecture architecture best_path)
  find_program(CXX_${architecture} ${architecture}-linux-gnu-g++)
  find_program(QEMU_${architecture} qemu-${architecture})
  if(NOT CXX_${architecture} OR NOT QEMU_${architecture})
    bloomline_leave_out("the ${architecture} test"
      "a cross compiler and QEMU (Debian: g++-${architecture}-linux-gnu, qemu-user)")
  endif()
  add_test(NAME golden_${architecture} COMMAND "${CMAKE_CTEST_COMMAND}"
    --build-and-test "${golden}/cross" "${CMAKE_CURRENT_BINARY_DIR}/${architecture}"
    --build-generator "${CMAKE_GENERATOR}" --build-noclean
    --build-options -DCMAKE_SYSTEM_NAME=Linux "-DCMAKE_SYSTEM_PROCESSOR=${architecture}"
      "-DCMAKE_C_COMPILER=${architecture}-linux-gnu-gcc"
      "-DCMAKE_CXX_COMPILER=${CXX_${architecture}}" -DCMAKE_CXX_FLAGS=-O2
      "-DBLOOMLINE_WERROR=${BLOOMLINE_WERROR}"
    --test-command "${QEMU_${architecture}}" golden_check "${golden}" ${best_path})
  add_test(NAME filter_golden_${architecture} COMMAND "${QEMU_${architecture}}"
    ${architecture}/filter_golden_check "${golden}/../filter/golden")
  set_tests_properties(golden_${architecture} PROPERTIES FIXTURES_SETUP ${architecture})
  set_tests_properties(filter_golden_${architecture} PROPERTIES FIXTURES_REQUIRED ${architecture})
endfunction()

# A sanitizer's shadow memory does not fit in QEMU's address space.
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  test_older_x86()
  test_other_architecture(aarch64 neon)
  test_other_architecture(s390x portable)  # Big-endian.
endif()
test_simulated_avx512()
