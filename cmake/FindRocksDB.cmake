# Finds RocksDB's headers and library, under RocksDB_ROOT if that is set.
# Defines RocksDB_VERSION and the target RocksDB::RocksDB.
#
# RocksDB's own package file is not used: it asks for the development files of
# every compression library that RocksDB was built with.

find_path(RocksDB_INCLUDE_DIR rocksdb/version.h)
find_library(RocksDB_LIBRARY rocksdb)
mark_as_advanced(RocksDB_INCLUDE_DIR RocksDB_LIBRARY)

if(RocksDB_INCLUDE_DIR)
  file(STRINGS "${RocksDB_INCLUDE_DIR}/rocksdb/version.h" RocksDB_VERSION
       REGEX "^#define ROCKSDB_(MAJOR|MINOR|PATCH) ")
  list(TRANSFORM RocksDB_VERSION REPLACE "[^0-9]" "")
  list(JOIN RocksDB_VERSION "." RocksDB_VERSION)
endif()

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(RocksDB
  REQUIRED_VARS RocksDB_LIBRARY RocksDB_INCLUDE_DIR
  VERSION_VAR RocksDB_VERSION)

if(RocksDB_FOUND AND NOT TARGET RocksDB::RocksDB)
  add_library(RocksDB::RocksDB UNKNOWN IMPORTED GLOBAL)
  set(_standard 17)
  if(RocksDB_VERSION VERSION_GREATER_EQUAL 10.7)
    set(_standard 20)
  endif()
  set_target_properties(RocksDB::RocksDB PROPERTIES
    IMPORTED_LOCATION "${RocksDB_LIBRARY}"
    INTERFACE_INCLUDE_DIRECTORIES "${RocksDB_INCLUDE_DIR}"
    INTERFACE_COMPILE_FEATURES cxx_std_${_standard}
    RocksDB_CXX_STANDARD ${_standard})
endif()
