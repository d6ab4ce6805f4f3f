#!/usr/bin/env bash
# Runs bloomline-bench as a user would. Usage: command_test.sh BLOOMLINE_BENCH
# shellcheck disable=SC2016 # The $ names in quotes are jq's.
set -euo pipefail

bench=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
mkdir parent
echo mine >parent/keep

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

run() { "$bench" "$@" --json-file out.json >out.txt 2>err.txt || fail "$* gave $(cat err.txt)"; }

# In the condition, m(POLICY; FIGURE) is a median from the last table.
holds() {
  jq -e 'def m($policy; $figure): .tables[-1].results[$policy][$figure].median;'"$1" \
    out.json >/dev/null || fail "$1 in $(cat out.txt)"
}

refuses() {
  local status=0
  "$bench" "${@:2}" >out.txt 2>err.txt || status=$?
  ((status == 2)) || fail "${*:2} exited with $status"
  grep -q -- "$1" err.txt || fail "${*:2} gave $(cat err.txt)"
}

leaves_only_my_file() { [[ $(ls -A parent) == keep ]] || fail "parent holds $(ls -A parent)"; }

quick_filters=(filters --rounds 2 --rate-probes 300000 --ram-keys 100000)
quick_db=(db --rounds 1 --lookups 10000 --temp-dir parent)

run "${quick_filters[@]}" --keys 100,50k --svg-file out.svg bloomfilter:10 bloomline.compact:10
holds '(.tables | length) == 2 and .rocksdb_version != "" and .instruction_set != ""'
holds '.rocksdb_build == "packaged"'
holds 'm("bloomline.compact:10"; "bits_per_key") < 7.2 and m("bloomfilter:10"; "bits_per_key") >= 10'
holds 'm("bloomline.compact:10"; "rate_percent") | . > 0.85 and . < 1.1'
holds 'm("bloomfilter:10"; "build_bytes_per_key") | . > 8 and . < 12'
holds '.tables[0].results["bloomfilter:10"].ram_batch_ns.samples | length == 2'
[[ $(grep -c '>bloomline.compact:10</text>' out.svg) == 4 ]] || fail "the chart lacks points"

run db --rounds 1 --temp-dir parent --keys 200000 --workload ingested,fifo \
  --svg-file out.svg bloomfilter:10 bloomline.budget:10
holds '[.tables[].id] == ["ingested", "fifo"] and m("bloomline.budget:10"; "sorted_runs") > 19.9'
holds 'm("bloomline.budget:10"; "times_fewer") > 4 and m("bloomline.budget:10"; "peak_bits_per_key") < 11'
[[ $(grep -c '>bloomline.budget</text>' out.svg) == 2 ]] || fail "the chart lacks points"

run memory --temp-dir parent --keys 100k --memory 128KiB --lookups 4k --workload new-keys --check-share \
  --cache lru --svg-file out.svg
holds 'm("0.125 MiB"; "best_stock_reads") <= m("0.125 MiB"; "default_reads") and m("0.125 MiB"; "budget_reads") > 0.1'
holds 'm("0.125 MiB"; "filter_mib") <= 0.125 and (.tables[0].notes[0] | contains("high_pri_pool_ratio"))'
grep -q '>expert</text>' out.svg || fail "the chart lacks the peer"
run memory --temp-dir parent --keys 10k --memory 2MiB --lookups 1k --cache hyper-clock \
  --workload burst,listings,sql-writes
holds '(.tables | length) == 3 and .tables[0].results["2 MiB"].before_reads.median >= 0'
run disk --temp-dir parent --keys 20k --memory 1MiB --seconds 0.2 --threads 2 --workload mixed
holds 'm("bloomline.budget"; "restart_reads") > 0 and m("best stock"; "writing_p999_us") > 0'
refuses --workload memory --workload skewed

run db --temp-dir parent --keys 40000 --lookups 500 --rounds 1 --file-keys 1000 \
  --workload life,growth,cpu,files bloomfilter:10 bloomline.budget:10
holds '.tables[0].results | .["bloomfilter:10"].moved_wasted_reads.median | . > 0.01 and . < 0.05'
holds '.tables[0].results["bloomline.budget:10"].moved_reloaded_bytes.median > 0'
holds '.tables[1].results["bloomfilter:10"].tenth_10.median > 0'
holds '.tables[2].results["bloomline.budget:10"].get_cpu_ns.median > 0'
holds '.tables[3].results["bloomline.budget:10"] | .files.median == 40 and .budget_kib.median > 40'
refuses 'takes no --svg-file' db --workload life --svg-file out.svg
refuses 'requires --workload' db --file-keys 20
refuses 'at least 1000 keys' db --workload uniform --keys 999
refuses "only in 'db'" filters bloomline.budget:5

run "${quick_db[@]}" --keys 60000 none bloomfilter:10 bloomline.auto:10
holds 'm("none"; "sorted_runs") == 5 and m("none"; "filter_kib") == 0 and m("none"; "wasted_reads") > 3'
holds 'm("bloomline.auto:10"; "wasted_reads") < 0.6 * m("bloomfilter:10"; "wasted_reads")'
holds 'm("bloomline.auto:10"; "filter_kib") < 0.8 * m("bloomfilter:10"; "filter_kib")'
holds 'm("none"; "flush_cpu_ns") > 0 and m("none"; "compaction_cpu_ns") > 0'
leaves_only_my_file

run "${quick_db[@]}" --keys 30000 --load sequential bloomfilter:10 bloomline.auto:10
holds 'm("bloomline.auto:10"; "filter_kib") <= 1.04 * m("bloomfilter:10"; "filter_kib")'
run "${quick_db[@]}" --keys 30000 --load random --small-cache bloomline.bloom:10
holds 'm("bloomline.bloom:10"; "sorted_runs") > 1 and m("bloomline.bloom:10"; "filter_reads") > 0'

run scans --rounds 1 --keys 50k --lookups 2000 --temp-dir parent none prefix:10 lengths:8+10+17
holds 'm("none"; "window_blocks") > 4 and m("prefix:10"; "window_blocks") > 0.8'
holds 'm("lengths:8+10+17"; "window_blocks") < 0.15 and m("lengths:8+10+17"; "bits_per_prefix") < 7.5'
holds 'm("lengths:8+10+17"; "wide_blocks") == m("none"; "wide_blocks")'
refuses 'needs a length' scans prefix:x
refuses 'must rise' scans lengths:10+8

quick_seeks=(seeks --keys 12k --lookups 200 --windows 2 --temp-dir parent)
seq 3000 >words
run "${quick_seeks[@]}" --word-file words --scan seek,bounded,cpu
holds '[.tables[].id] == ["hashed", "writes", "universal", "flink", "device", "words", "paths", "seek_cpu"]'
holds '.tables[0].results | .["best stock"].seek_reads.median > 2 and .["over best stock"].seek_worst_window.median > 0'
holds '.tables[3].results | .["prefix extractor"].bounded_reads.median < .["best stock"].bounded_reads.median'
holds 'm("hashed"; "short_ratio") > 0 and m("words"; "full_budget_ns") > 0'
seq 10000 19999 | sed 's|....|/&/|' >paths
run "${quick_seeks[@]}" --shape paths --scan prefix --path-file paths --memory 32KiB
holds '(.tables[0].keys | . > 3000 and . < 7000) and m("bloomline.budget"; "prefix_kib") > 0'
refuses 'no file in a folder' "${quick_seeks[@]}" --shape paths --path-file words
refuses 'no chosen --shape' seeks --shape flink --scan next10
leaves_only_my_file

# A file as Windows saves it, with a repeated key, gives the clean file's figures.
seq 5000 >clean
{ printf '\xef\xbb\xbf' && seq 5000 | sed 's/$/\r/' && printf 1; } >windows
figures='.tables[0] | [.title, .results[].rate_percent]'
run "${quick_filters[@]}" --key-file clean bloomline.bloom:10
expected=$(jq "$figures" out.json)
run "${quick_filters[@]}" --key-file windows bloomline.bloom:10
holds "($figures) == $expected"
{ echo id,key && sed 's/^/7,/' clean; } >table
refuses 'give --column' filters --key-file table
run "${quick_filters[@]}" --key-file table --column key bloomline.bloom:10
holds "($figures) == $expected"
echo lonely | run "${quick_db[@]}" --key-file - bloomline.auto:10
holds 'm("bloomline.auto:10"; "sorted_runs") == 1'

printf 'a\0\n\0' >utf16
refuses UTF-16 filters --key-file utf16
refuses 'has no keys' db --key-file /dev/null
refuses 'only 5000 distinct keys' filters --key-file clean --keys 5001
refuses 'overwrite the key file' filters --key-file clean --json-file ./clean
refuses 'overwrite the key file' filters --key-file - --json-file ./clean <clean
refuses 'are the same' filters --json-file same --svg-file same
refuses 'are the same' filters --json-file same --svg-file ./same
refuses 'cannot write missing/out.json' filters --json-file missing/out.json
refuses '1 to 64' filters bloomline.bloom:99
refuses "cannot load the policy 'blomfilter:10'" db blomfilter:10
refuses 'named twice' db none none
refuses 'builds no filter' filters bloomfilter:0
refuses --keys filters --keys -5
refuses --misses db --misses 90
refuses --misses db --misses nan
BLOOMLINE_ISA=mmx refuses "BLOOMLINE_ISA is 'mmx'" filters

# An interrupted run cleans up too.
"$bench" db --rounds 1000 --keys 20000 --temp-dir parent >out.txt 2>err.txt &
until compgen -G 'parent/bloomline-bench-*' >/dev/null; do
  kill -0 $! || fail "the run ended early: $(cat err.txt)"
  sleep 0.05
done
kill -TERM $!
! wait $! || fail "an interrupted run succeeded"
leaves_only_my_file
