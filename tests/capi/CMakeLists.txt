# The shared library goes first, so that the C calls bind to it.
set(both_libraries bloomline::shared bloomline::bloomline)

bloomline_add_test(capi_test
  SOURCES
    bad_input_test.cc
    memory_test.cc
    parity_test.cc
    scan_test.cc
    seek_test.cc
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

find_program(ABIDIFF abidiff)
if(NOT ABIDIFF OR NOT CMAKE_SIZEOF_VOID_P EQUAL 8)
  bloomline_leave_out("the ABI check" "a 64-bit system with abidiff (Debian: abigail-tools)")
endif()

# Compiles a library's C calls again, with the debug information that abidiff
# reads. The baseline lies in the library's `folder`.
set(abi "${CMAKE_CURRENT_SOURCE_DIR}/abi")
add_custom_target(abi_baseline)
function(bloomline_add_abi_test library folder headers)
  set(module ${library}_abi)
  set(folder "${PROJECT_SOURCE_DIR}/${folder}")
  file(GLOB_RECURSE shims "${folder}/src/c_*.cc")
  add_library(${module} MODULE ${shims})
  bloomline_configure_target(${module})
  set_target_properties(${module} PROPERTIES
    EXPORT_COMPILE_COMMANDS OFF LINK_DEPENDS "${folder}/exports.map")
  target_compile_options(${module} PRIVATE -g -O0)
  target_include_directories(${module} PRIVATE "${folder}/src")
  target_link_libraries(${module} PRIVATE ${library} bloomline_internal ${ARGN})
  target_link_options(${module} PRIVATE
    "LINKER:--version-script=${folder}/exports.map" "LINKER:--allow-multiple-definition")
  set(arguments $<TARGET_FILE:${module}> "${PROJECT_SOURCE_DIR}/${headers}" "${folder}/lib${library}.abi")
  add_test(NAME abi_${library} COMMAND "${abi}" check ${arguments})
  add_custom_target(${module}_baseline COMMAND "${abi}" update ${arguments})
  add_dependencies(abi_baseline ${module}_baseline)
endfunction()

bloomline_add_abi_test(bloomline capi include/bloomline)
foreach(part files redis rocksdb)
  if(TARGET bloomline::${part})
    bloomline_add_abi_test(bloomline_${part} integration/${part} integration/${part}/include
                           $<TARGET_NAME_IF_EXISTS:bloomline_${part}_private>)
  endif()
endforeach()
