# The native libraries that the jar holds. ../build runs this.
cmake_minimum_required(VERSION 3.21)
project(bloomline_java LANGUAGES CXX)

get_filename_component(root ../../.. ABSOLUTE)
list(PREPEND CMAKE_MODULE_PATH "${root}/cmake")
include(BloomlineSources)
include(BloomlineTargets)

set(CMAKE_CXX_EXTENSIONS OFF)
include_directories("${root}/include" "${root}/lib/internal")
include_directories(SYSTEM
  "${HEADERS}/xxhash" "${JDK}/include" "${JDK}/include/linux")
add_compile_options(-fno-rtti -ffunction-sections -fdata-sections)

# What the old libstdc++ lacks is linked in from the compiler's own. Under C++20,
# that includes nothing of std::string, whose members are then compiled here.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_SKIP_BUILD_RPATH ON)
link_libraries("${OLD_RUNTIME}" -static-libstdc++ -pthread)

add_library(locator MODULE locator.cc)
bloomline_configure_target(locator)
target_link_libraries(locator PRIVATE ${CMAKE_DL_LIBS})

# rocksdbjni unpacks its library under a random name, once for each class
# loader. So ours names this placeholder as its dependency, and
# NativeLibrary.java writes the path of the right copy over the name.
string(REPEAT "~" 1024 placeholder)
file(CONFIGURE OUTPUT empty.cc CONTENT "\n")
add_library(placeholder SHARED "${CMAKE_CURRENT_BINARY_DIR}/empty.cc")
set_target_properties(placeholder PROPERTIES NO_SONAME ON LIBRARY_OUTPUT_DIRECTORY .)
target_link_options(placeholder PRIVATE "LINKER:-soname,${placeholder}")

# The jars differ in libstdc++'s layout of std::string.
bloomline_sources(core_sources blocks)
foreach(string_abi 0 1)
  add_library(core_${string_abi} STATIC EXCLUDE_FROM_ALL ${core_sources})
  bloomline_configure_target(core_${string_abi})
  set_target_properties(core_${string_abi} PROPERTIES ARCHIVE_OUTPUT_DIRECTORY .)
  target_include_directories(core_${string_abi} PRIVATE "${root}/lib")
  target_compile_definitions(core_${string_abi} PUBLIC _GLIBCXX_USE_CXX11_ABI=${string_abi})
endforeach()

bloomline_sources(policy_sources rocksdb)
function(add_policy release headers string_abi)
  if(NOT release IN_LIST RELEASES)
    return()
  endif()
  set(target rocksdb-${release})
  set(policy "${root}/integration/rocksdb")
  add_library(${target} MODULE jni.cc ${policy_sources})
  bloomline_configure_target(${target})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_include_directories(${target} PRIVATE "${policy}/include" "${policy}/private" "${policy}/src")
  target_include_directories(${target} SYSTEM PRIVATE "${HEADERS}/${headers}")
  target_link_libraries(${target} PRIVATE core_${string_abi} placeholder)
  # With "now", a missing symbol fails the load and not a later call. With
  # "nodelete", readers in a block cache outlive the class loader.
  target_link_options(${target} PRIVATE -s "LINKER:--no-as-needed,--gc-sections,-z,now,-z,nodelete"
    "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
  install(TARGETS ${target} DESTINATION bloomline)
endfunction()

add_policy(8.10.0 8.10.0 0)
add_policy(9.7.3 9.7.4 0)
add_policy(9.8.4 9.8.4 0)
add_policy(10.1.3 10.1.3 0)
add_policy(11.8.1 11.8.1 1)
install(TARGETS locator DESTINATION bloomline)

# conda-forge's compiler adds its own folder as a run path, which users lack.
install(CODE [[
  file(GLOB libraries "${CMAKE_INSTALL_PREFIX}/bloomline/*.so")
  foreach(library IN LISTS libraries)
    file(RPATH_REMOVE FILE "${library}")
  endforeach()]])
