#!/usr/bin/env bash
# RocksDB's own db_bench and ldb, with and without the policy preloaded.
# Usage: tools_test.sh LIBRARY TOOLS_FOLDER
set -euo pipefail

library=$1
PATH=$2:$PATH
spec=bloomline.compact:10,L0:bloom:12
keys=20000
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
db=--db=$work/db

fail() {
  echo "$*" >&2
  exit 1
}

preloaded() { LD_PRELOAD=$library "$@"; }
stock() { "$@"; }

# bench preloaded|stock FLAG...: leaves the output in $work/log.
bench() {
  "$1" db_bench "$db" --num=$keys --statistics --seed=1 "${@:2}" >"$work/log" 2>&1 ||
    fail "db_bench failed: $(cat "$work/log")"
}

# Requires that every key is found, and prints how many absent ones were skipped.
skipped_reads() {
  bench "$1" --use_existing_db --benchmarks=readrandom,readmissing "${@:2}"
  grep -q "^readrandom .*($keys of $keys found)" "$work/log" || fail "keys were lost"
  awk '$1 == "rocksdb.bloom.filter.useful" { print $4 }' "$work/log"
}

require_filtering() {
  local skipped
  skipped=$(skipped_reads preloaded --options_file="$work/options")
  ((skipped > keys * 95 / 100)) || fail "$1: only $skipped of $keys misses were skipped"
}

cat >"$work/options" <<END
[Version]
  rocksdb_version=7.8.3
  options_file_version=1.1
[DBOptions]
[CFOptions "default"]
[TableOptions/BlockBasedTable "default"]
  filter_policy=$spec
END

bench preloaded --options_file="$work/options" --benchmarks=fillseq,flush
require_filtering "after db_bench's flush"

# ldb finds the policy in the OPTIONS file that db_bench left.
preloaded ldb "$db" put new-key new-value >/dev/null
preloaded ldb "$db" compact
require_filtering "after ldb's compaction"
preloaded sst_dump --file="$work/db" --show_properties --command=none >"$work/log"
grep -qF "filter policy name: $spec" "$work/log" || fail "the files do not name $spec"

# A process without Bloomline probes our blocks and gets "maybe".
skipped=$(skipped_reads stock --bloom_bits=10)
((skipped == 0)) || fail "the stock reader skipped $skipped reads"
grep -Eq '^rocksdb.bloom.filter.full.positive COUNT : [1-9]' "$work/log" ||
  fail "the stock reader was not asked"
[[ $(stock ldb "$db" get new-key) == new-value ]] || fail "stock ldb lost a key"

require_filtering "after switching back"

# As the docs warn, stock ldb drops the policy and compacts without a filter.
stock ldb "$db" put new-key newer-value >/dev/null
stock ldb "$db" compact
skipped=$(skipped_reads preloaded --options_file="$work/options")
((skipped == 0)) || fail "stock ldb kept a filter"

# A budget by configuration alone.
rm -r "$work/db"
cat >"$work/options" <<END
[Version]
  rocksdb_version=7.8.3
  options_file_version=1.1
[DBOptions]
  listeners=bloomline
[CFOptions "default"]
  table_factory={id=bloomline.budget;block_cache=1M;cache_index_and_filter_blocks=true}
END
bench preloaded --options_file="$work/options" --benchmarks=fillseq,flush
! grep -F '[WARN]' "$work/db/LOG" | grep bloomline || fail "the budget is half in force"
stock sst_dump --file="$work/db" --show_properties --command=none >"$work/log"
awk -v keys=$keys '/filter block size/ { bytes += $NF } END { exit bytes < 2 * keys }' "$work/log" ||
  fail "the budget's filters are not stored wide"
require_filtering "under a budget"
bench preloaded --options_file="$work/options" --use_existing_db --benchmarks=mixgraph --reads=$keys \
  --mix_get_ratio=0.8 --mix_put_ratio=0.15 --mix_seek_ratio=0.05
grep -Eq '^rocksdb.bloom.filter.full.true.positive COUNT : [1-9]' "$work/log" ||
  fail "mixgraph asked no filter"
[[ $(stock ldb "$db" --hex scan --max_keys=1) == 0x* ]] || fail "stock ldb cannot open a budget's database"
