#!/usr/bin/env bash
# The shared library exports what its headers declare, versioned, and no more.
# Usage: exports_test.sh LIBRARY INCLUDE_FOLDER
set -euo pipefail

declared() {
  grep -oE 'bloomline_rocksdb_[a-z_]+\(' "$1/bloomline_rocksdb.h"
  sed -nE 's/^[a-z][^ ]* ([A-Z][A-Za-z]+\().*/bloomline::\1/p' "$1"/bloomline/*.h
}

# An unversioned symbol keeps its whole line, and so differs.
exported() {
  nm --dynamic --defined-only --demangle "$1" | grep -v ' A BLOOMLINE_ROCKSDB_' |
    sed -E 's/^[0-9a-f]+ T ([^(@]+).*@@BLOOMLINE_ROCKSDB_.*/\1(/'
}

diff <(declared "$2" | sort -u) <(exported "$1" | sort -u)
readelf --dynamic "$1" | grep NODELETE
