# Read by RocksDB's Makefile when this folder is linked as plugin/bloomline.
# RocksDB's CMake build also searches it for plain assignments, so the sources
# are set with ":=" to keep them out of its sight.

bloomline_FUNC = bloomline_rocksdb_plugin

bloomline_here := $(realpath plugin/bloomline)
bloomline_root := $(realpath $(bloomline_here)/../../..)
bloomline_files := $(wildcard $(bloomline_root)/lib/*.cc $(bloomline_root)/lib/*/*.cc \
                              $(bloomline_root)/integration/rocksdb/src/*.cc)
bloomline_files := $(filter-out $(bloomline_root)/lib/filter/% %/lib/version.cc \
                                %/register_on_load.cc,$(bloomline_files))

bloomline_SOURCES := plugin.cc $(bloomline_files:$(bloomline_root)/%=../../../%)
bloomline_CXXFLAGS := $(addprefix -iquote $(bloomline_root)/,\
  include lib lib/internal integration/rocksdb/include integration/rocksdb/private)
