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

# A name cannot give the terminal commands, or forge a line.
name=$'Zo\xC3\xAB\e[2J\n\r\x7F\xC2\x9B\x9B\xE2\x80\xAE'
shown='Zoë\x1b[2J\x0a\x0d\x7f\xc2\x9b\x9b\xe2\x80\xae'
exits 0 bloomline build keys --capacity 5000 -o "$name"
said "$shown is saturated"
exits 0 bloomline inspect "$name"
grep -qF "$shown" out
reports '.file | startswith("Zoë\u001b[2J\n")' bloomline inspect "$name"
if grep -q '[^[:print:]]' out; then fail "the JSON has a control character"; fi
refuses "$shown.gone: No such file" bloomline query f "$name.gone"
refuses "'$shown' is not a rate" bloomline plan 5 --rate "$name"
said "Try 'bloomline plan --help'."
# Keys are data.
prints $'a\eb' bloomline dedupe --approximate <<<$'a\eb'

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
