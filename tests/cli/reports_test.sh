#!/usr/bin/env bash
# Help, plan, inspect and progress.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

for command in build query add remove merge inspect plan dedupe; do
  exits 0 bloomline $command --help
  grep -q "^Usage: bloomline $command" out
done
exits 0 bloomline --version
refuses Usage bloomline
refuses frobnicate bloomline frobnicate

# The bound is n log2(1/p) bits, and the classic filter takes 1/ln 2 of that.
reports '.bound_bytes == 830482024 and (.kinds | INDEX(.kind)
         | (.classic.bits_per_key - 9.585 | fabs) < 0.001
         and .compact.bytes < .classic.bytes)' bloomline plan 1e9 --rate 1%
reports '.kinds | INDEX(.kind) | .classic.bytes == null and .blocked.bytes > 0' \
  bloomline plan 1000 --rate 0.8
exits 0 bloomline plan 20000
grep -q '^bound bytes  *16.22 KiB' out

bloomline plan --capacity 20k --json >plan.json
for kind in blocked classic counting scalable bloom; do
  bloomline build keys --kind $kind -o f
  planned=$(jq ".kinds[] | select(.kind == \"$kind\").bytes" plan.json)
  reports ".kind == \"$kind\" and .bytes == $planned and .rate < 0.011
           and (.estimated_keys - 20000 | fabs) < 400 and .warnings == []" bloomline inspect f
done

exits 0 bloomline build keys --capacity 5000 -o full
said 'full is saturated'
holds full keys
exits 0 bloomline inspect full
grep -q '^saturated  *yes' out
said 'full is saturated'
reports '.saturated and (.warnings | length) == 1' bloomline inspect full
exits 0 bloomline build /dev/null -o $'not \xFF UTF-8'
said 'no keys'
reports '.estimated_keys == 0' bloomline inspect $'not \xFF UTF-8'

# Progress shows on a terminal only. The keys go on until it has.
cat >slowly <<'END'
for _ in $(seq "$1"); do
  echo key
  grep -qs 'counting: ' terminal && break
  sleep 0.1
done | bloomline build -o slow
END
prints '' sh slowly 5
script -qfec 'sh slowly 300' terminal </dev/null >/dev/null
grep -q 'counting: [0-9]* keys' terminal
