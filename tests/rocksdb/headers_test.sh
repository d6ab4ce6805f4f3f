#!/usr/bin/env bash
# Headers from outside the checked releases are refused at compile time.
# Usage: headers_test.sh COMPILER FILTER_BITS_HEADER
set -euo pipefail

compiler=$1
header=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/rocksdb"
touch "$work"/rocksdb/{filter_policy,slice,status}.h

# errors MAJOR MINOR [FLAG]: prints what the preprocessor says of that release.
errors() {
  printf '#define ROCKSDB_%s\n' "MAJOR $1" "MINOR $2" >"$work/rocksdb/version.h"
  "$compiler" -E -x c++ -I"$work" "${@:3}" "$header" -o /dev/null 2>&1 || true
}

set -x
[[ $(errors 7 7) == *"needs RocksDB 7.8 or later"* ]]
[[ $(errors 99 0) == *"is checked up to RocksDB"* ]]
[[ -z $(errors 99 0 -DBLOOMLINE_UNCHECKED_ROCKSDB) ]]
