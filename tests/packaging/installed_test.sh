#!/usr/bin/env bash
# Installs a build, moves the result, and uses it by CMake and by pkg-config.
# Usage: installed_test.sh BUILD_FOLDER LIBDIR WITH_FILES(0|1) [ROCKSDB_CXX_STANDARD]
# shellcheck source=tests/packaging/common.sh
source "$(dirname "$0")/common.sh"

cmake --install "$1" --prefix "$work/first" >/dev/null
mv first prefix
libdir=$work/prefix/$2
with_files=$3
rocksdb=${4:-}

configure() {
  cmake -S installed -B "build-$1" -DCMAKE_PREFIX_PATH="$work/prefix" \
    -DWITH_FILES="$with_files" -DWITH_ROCKSDB="$rocksdb" -DLANGUAGES="$1" "${@:2}"
}

# require_refusal CAUSE CMAKE_FLAG...
require_refusal() {
  ! configure C "${@:2}" >log 2>&1 || fail "CMake accepted ${*:2}"
  grep -q "$1" log || fail "no '$1' in: $(cat log)"
}

configure C
cmake --build build-C
configure CXX -DCOMPONENTS="${rocksdb:+rocksdb}"
cmake --build build-CXX

require_refusal "the component nonesuch is not installed" -DCOMPONENTS=nonesuch
if [[ -n $rocksdb ]]; then
  mkdir -p other/rocksdb
  printf '#define ROCKSDB_%s\n' 'MAJOR 99' 'MINOR 0' 'PATCH 0' >other/rocksdb/version.h
  require_refusal "the component rocksdb needs RocksDB" \
    -DCOMPONENTS=rocksdb -DRocksDB_INCLUDE_DIR="$work/other"
  # The core does not mind.
  configure C -DCOMPONENTS= -DWITH_ROCKSDB=
fi

compile_and_run "$libdir" block.c bloomline
compile_and_run "$libdir" block.cc bloomline-static -std=c++17
((with_files == 0)) || compile_and_run "$libdir" file.c bloomline-files
if [[ -e $libdir/libbloomline_redis.a ]]; then
  [[ -x build-C/shared_filter_c_redis ]] || fail "the CMake package lacks the component redis"
  compile_and_run "$libdir" shared_filter.c bloomline-redis
fi
if [[ -n $rocksdb ]]; then
  compile_and_run "$libdir" policy.c bloomline-rocksdb
  compile_and_run "$libdir" policy.cc bloomline-rocksdb "-std=c++$rocksdb"
fi

# Each static module names all that any member of its library needs.
for archive in "$libdir"/*.a; do
  module=$(basename "$archive" .a | sed 's/^lib//; s/_/-/g')-static
  compile_and_run "$libdir" block.c "$module" -Wl,--whole-archive "$archive" -Wl,--no-whole-archive
done

shopt -s nullglob
for program in prefix/bin/*; do
  "$program" --help >/dev/null || fail "the installed $program does not run"
done
