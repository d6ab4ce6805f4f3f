# Read by RocksDB's CMake build when this folder is linked as plugin/bloomline.

get_filename_component(here "${CMAKE_CURRENT_SOURCE_DIR}" REALPATH)
get_filename_component(root "${here}/../../.." ABSOLUTE)

include("${root}/cmake/BloomlineSources.cmake")
bloomline_sources(paths blocks rocksdb)

# RocksDB wants paths that are relative to the link.
set(sources plugin.cc)
foreach(path IN LISTS paths)
  file(RELATIVE_PATH path "${CMAKE_CURRENT_SOURCE_DIR}" "${path}")
  list(APPEND sources "${path}")
endforeach()
set(bloomline_SOURCES ${sources} PARENT_SCOPE)

set(flags "")
foreach(folder include lib lib/internal integration/rocksdb/include integration/rocksdb/private
        integration/rocksdb/src)
  string(APPEND flags " -iquote \"${root}/${folder}\"")
endforeach()
set(bloomline_COMPILE_FLAGS "${flags}" PARENT_SCOPE)
