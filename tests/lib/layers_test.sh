#!/usr/bin/env bash
# Checks that each folder of a library or program includes only itself and lower layers, so
# that none can reach itself, and that no files include each other in a circle.
# docs/development.md has the diagrams.
# Usage: layers_test.sh REPOSITORY
set -euo pipefail

core_layers='internal primitives block layouts dispatch api budget,changing,scans,seeks,.'
rocksdb_layers='internal memory engine policy budget,scans inspect api c'
cli_layers='internal options,output keys files,database commands,redis arguments .'
bench_layers='internal support subjects engine,filters blocked,db,memory,scans,seeks,workloads .'

# Prints each include of the library in $1 that breaks the layers in $2.
wrong_includes() {
  (cd "$1" && grep -r --include '*.h' --include '*.cc' '^ *# *include "' .) | awk -F '[:"]' -v layers="$2" '
    BEGIN {
      count = split(layers, rows, " ")
      for (row = 1; row <= count; ++row) {
        split(rows[row], names, ",")
        for (i in names) layer[names[i]] = row
      }
    }
    function folder(path) {
      sub(/^\.\//, "", path)
      if (path ~ /^(internal|bloomline\/internal)\//) return "internal"
      return sub(/\/[^\/]*$/, "", path) ? path : "."
    }
    function top(name) {
      sub(/\/.*/, "", name)
      return name
    }
    {
      from = folder($1)
      to = folder($3)
      if (!(top(from) in layer)) print $1 " is in no layer"
      else if (to == from || to == "bloomline" || $3 == "bloomline_rocksdb.h") next
      else if (!(top(to) in layer) || layer[top(to)] >= layer[top(from)])
        print $1 " includes " $3 ", which is not in a lower layer"
      else if (top(to) == "layouts" && from != "dispatch" && (from != "changing" || to != "layouts/bloom"))
        print $1 " includes " $3 ", but may know layouts only through the table"
    }'
}

# Prints the units of each circle of includes in the tree $1. A unit is x.h with x.cc. An include
# may name a file from the top of the tree, or from its own folder.
circles() {
  local file included
  (cd "$1" && grep -r --include '*.h' --include '*.cc' '^ *# *include "' .) |
    while IFS=':"' read -r file _ included _; do
      if [[ -e $1/${file%/*}/$included ]]; then included=${file%/*}/$included; else included=./$included; fi
      echo "${file%.*} ${included%.*}"
    done | { LC_ALL=C tsort 2>&1 >/dev/null || true; } |
    sed "s|^tsort: .*loop.*|$1 has a circle of includes:|; s|^tsort: \./|  |"
}

wrong=$(
  wrong_includes "$1/lib" "$core_layers"
  wrong_includes "$1/integration/rocksdb/src" "$rocksdb_layers"
  wrong_includes "$1/integration/cli" "$cli_layers"
  wrong_includes "$1/integration/bench" "$bench_layers"
  for tree in integration/{rocksdb/src,cli,bench,files/src,programs,redis/src,service}; do
    circles "$1/$tree"
  done
  # What decides the sizes of filters must know nothing of RocksDB.
  grep -rE 'include .*(rocksdb|filter_bits)' "$1/integration/rocksdb/src/memory" || true
)
if [[ -n $wrong ]]; then
  echo "$wrong" >&2
  exit 1
fi

# The check must notice each kind of mistake.
planted=$(mktemp -d)
trap 'rm -rf "$planted"' EXIT
mkdir -p "$planted"/{block,api,layouts/bloom,unknown}
echo '#include "dispatch/table.h"' >"$planted/block/upward.h"
echo '#include "layouts/compact/view.h"' >"$planted/layouts/bloom/sideways.h"
echo '#include "layouts/compact/view.h"' >"$planted/api/past_the_table.cc"
echo '#include "block/view.h"' >"$planted/unknown/any.cc"
(($(wrong_includes "$planted" "$core_layers" | wc -l) == 4))

# No header here reaches itself: the circle closes only through a source file.
mkdir -p "$planted/circle/part"
echo '#include "part/b.h"' >"$planted/circle/part/a.h"
echo '#include "c.h"' >"$planted/circle/part/b.h"
echo '#include "part/c.h"' >"$planted/circle/part/c.cc"
touch "$planted/circle/part/c.h"
[[ -z $(circles "$planted/circle") ]]
echo '#include "part/a.h"' >>"$planted/circle/part/c.cc"
(($(circles "$planted/circle" | grep -c '^  part/[abc]$') == 3))
