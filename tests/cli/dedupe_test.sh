#!/usr/bin/env bash
# dedupe drops no line wrongly, and deletes only the folder that it made.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

mkdir temp
touch temp/mine
export TMPDIR=$PWD/temp
is_clean() { [[ $(ls -A temp) == mine ]]; }

awk 'BEGIN { srand(1); for (i = 0; i < 60000; i++) print int(rand() * (i + 9)); print "" }' >stream
awk '!seen[$0]++' stream >expected

bloomline dedupe stream | cmp - expected
# Even with a filter that answers "maybe" for nearly everything.
useless=(--rate 0.5 --capacity 100 --max-bytes 1KiB)
bloomline dedupe "${useless[@]}" <stream | cmp - expected
refuses 'the filter is full' bloomline dedupe "${useless[@]}" --approximate stream

# 160 MB of distinct lines, so that the store writes tables and reads them.
long_lines() {
  awk 'BEGIN { print ""; pad = sprintf("%4000s", ""); for (i = 0; i < 40000; i++) print i pad }'
}
{ long_lines && long_lines; } | bloomline dedupe "${useless[@]}" | cmp - <(long_lines)
refuses 'File too large' sh -c 'ulimit -f 2000 && bloomline dedupe >/dev/null' < <(long_lines)

exits 0 bloomline dedupe --approximate --rate 1% --capacity 100 stream
[[ -z $(sort out | uniq -d) ]]
(($(wc -l <out) * 100 >= $(wc -l <expected) * 99))

prints $'a\nb' bloomline dedupe < <(printf '\xEF\xBB\xBFa\r\nb\na\nb')
prints $'AB\ncd' bloomline dedupe --key-format hex <<<$'AB\nab\ncd'
prints '' bloomline dedupe /dev/null
refuses UTF-16 bloomline dedupe < <(printf 'a\0\n\0')
refuses 'cannot make a folder in gone' bloomline dedupe --temp-dir gone keys
refuses 'No space left' sh -c 'bloomline dedupe keys >/dev/full'
is_clean

{ seq 1e9 | bloomline dedupe 2>err || true; } | head -1 >out
[[ $(<out) == 1 && ! -s err ]]
is_clean

mkfifo slow
bloomline dedupe --temp-dir temp <slow >streamed &
exec 3>slow
echo first >&3
eventually grep -q first streamed
[[ -n $(find temp -name CURRENT) ]]
kill -TERM $!
exits 143 wait $!
is_clean
