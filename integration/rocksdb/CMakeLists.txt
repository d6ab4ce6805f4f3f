find_package(RocksDB 7.8 QUIET)
if(NOT RocksDB_FOUND)
  bloomline_leave_out("the RocksDB policy" "RocksDB 7.8 or later (Debian: librocksdb-dev)")
endif()
find_package(Threads REQUIRED)
message(STATUS "Bloomline: building the policy for RocksDB ${RocksDB_VERSION}")

# RocksDB's builder and reader interface, for code in this repository. Upstream's
# release builds have no RTTI, so a subclass must not refer to any.
add_library(bloomline_rocksdb_private INTERFACE)
target_include_directories(bloomline_rocksdb_private INTERFACE private)
target_compile_options(bloomline_rocksdb_private INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-fno-rtti>)
target_link_libraries(bloomline_rocksdb_private INTERFACE RocksDB::RocksDB)

bloomline_sources(sources rocksdb)
add_library(bloomline_rocksdb_objects OBJECT ${sources})
bloomline_configure_target(bloomline_rocksdb_objects)
# RocksDB's headers take longer to compile than any of these files.
set_target_properties(bloomline_rocksdb_objects PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(bloomline_rocksdb_objects PRIVATE include src)
target_link_libraries(bloomline_rocksdb_objects PRIVATE
  bloomline::bloomline bloomline_internal bloomline_rocksdb_private)

add_library(bloomline_rocksdb STATIC $<TARGET_OBJECTS:bloomline_rocksdb_objects>)
add_library(bloomline_rocksdb_shared SHARED $<TARGET_OBJECTS:bloomline_rocksdb_objects>
  register_on_load.cc)

foreach(name rocksdb rocksdb_shared)
  add_library(bloomline::${name} ALIAS bloomline_${name})
  bloomline_configure_target(bloomline_${name})
  set_target_properties(bloomline_${name} PROPERTIES
    OUTPUT_NAME bloomline_rocksdb EXPORT_NAME ${name})
  target_include_directories(bloomline_${name} PUBLIC
    "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include;${PROJECT_SOURCE_DIR}/include>"
    "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
  target_link_libraries(bloomline_${name}
    PUBLIC RocksDB::RocksDB PRIVATE bloomline::bloomline Threads::Threads)
endforeach()

bloomline_version_library(bloomline_rocksdb_shared)
# Readers stay in a block cache, and the factory in RocksDB's registry, after a
# dlclose(): hence nodelete.
target_link_options(bloomline_rocksdb_shared PRIVATE "LINKER:-z,nodelete")

# The policy works only with the major.minor release that it was compiled for.
string(REGEX MATCH "^[0-9]+\\.[0-9]+" rocksdb_release "${RocksDB_VERSION}")
cmake_path(GET RocksDB_LIBRARY PARENT_PATH rocksdb_library_dir)
set(rocksdb_libs -lrocksdb)
if(NOT rocksdb_library_dir IN_LIST CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES)
  list(PREPEND rocksdb_libs "-L${rocksdb_library_dir}")
endif()
if(NOT RocksDB_INCLUDE_DIR IN_LIST CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES)
  set(rocksdb_cflags "-I${RocksDB_INCLUDE_DIR}")
endif()
bloomline_install(rocksdb
  DESCRIPTION "Bloomline's filter policies for RocksDB ${rocksdb_release}"
  TARGETS bloomline_rocksdb bloomline_rocksdb_shared
  HEADERS include
  PARTS core
  PACKAGES Threads "RocksDB ${rocksdb_release} EXACT"
  CFLAGS ${rocksdb_cflags}
  LIBS ${rocksdb_libs}
  STATIC_LIBS -pthread)
