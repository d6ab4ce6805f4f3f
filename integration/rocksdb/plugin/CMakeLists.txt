# Read by RocksDB's CMake build when this folder is linked as plugin/bloomline.

get_filename_component(here "${CMAKE_CURRENT_SOURCE_DIR}" REALPATH)
get_filename_component(root "${here}/../../.." ABSOLUTE)

# RocksDB wants paths that are relative to the link.
file(GLOB sources RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" "${here}/plugin.cc"
  "${root}/lib/*.cc" "${root}/lib/*/*.cc" "${root}/integration/rocksdb/src/*.cc")
list(FILTER sources EXCLUDE REGEX "/(lib/filter/[^/]+|lib/version|register_on_load)\\.cc$")
set(bloomline_SOURCES ${sources} PARENT_SCOPE)

set(flags "")
foreach(folder include lib lib/internal integration/rocksdb/include integration/rocksdb/private)
  string(APPEND flags " -iquote \"${root}/${folder}\"")
endforeach()
set(bloomline_COMPILE_FLAGS "${flags}" PARENT_SCOPE)
