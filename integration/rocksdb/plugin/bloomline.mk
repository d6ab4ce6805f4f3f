# Read by RocksDB's Makefile when this folder is linked as plugin/bloomline.
# RocksDB's CMake build also searches it for plain assignments, so the sources
# are set with ":=" to keep them out of its sight.

bloomline_FUNC = bloomline_rocksdb_plugin

bloomline_here := $(realpath plugin/bloomline)
bloomline_root := $(realpath $(bloomline_here)/../../..)
bloomline_patterns := $(shell sed -nE 's/^(blocks|rocksdb) //p' $(bloomline_root)/cmake/sources.txt)
bloomline_files := $(wildcard $(addprefix $(bloomline_root)/,$(bloomline_patterns)))

bloomline_SOURCES := plugin.cc $(bloomline_files:$(bloomline_root)/%=../../../%)
bloomline_CXXFLAGS := $(addprefix -iquote $(bloomline_root)/,\
  include lib lib/internal integration/rocksdb/include integration/rocksdb/private \
  integration/rocksdb/src)
