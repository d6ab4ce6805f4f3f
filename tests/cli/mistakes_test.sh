#!/usr/bin/env bash
# Likely mistakes get a warning, or under --strict a refusal that changes nothing.
# Usage: mistakes_test.sh BLOOMLINE COMMAND_MD
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

bloomline build keys -n 1M -o before

# doubts TEXT COMMAND...: the command changes the filter `f`.
doubts() {
  cp before f
  refuses "$1" "${@:2}" --strict
  cmp f before
  exits 0 "${@:2}"
  [[ $(grep -F -- "$1" err | grep -c warning) == 1 ]] || fail "expected one '$1' in: $(<err)"
}

# doubts_list TEXT CONTENT
doubts_list() {
  printf %b "$2" >list
  doubts "$1" bloomline add f list
  doubts "$1" bloomline build list keys -o f
  refuses "$1" bloomline query --strict f list
  prints '' bloomline add f list --key-format lines --strict
  holds f list
}
doubts_list 'line 1: each whole line is one key, but most lines hold commas' 'id,email\r\n1,a@b.c\r\n'
doubts_list 'hold semicolons' 'Our users\n\nid;price\n1;2,5\n2;3,5\n'
doubts_list 'hold tabs' 'id\temail\n1\ta@b.c\n'
doubts_list 'are in quotes' '"email"\n"a@b.c"\n'
doubts_list 'hosts file' '# a\n# b\n# c\n0.0.0.0 a.example\n127.0.0.1\tb.example\n'
doubts_list 'line 3 is not UTF-8' 'tea\ncaf\xC3\xA9\ncaf\xE9\n'
doubts_list 'line 2 has an accent apart' 'caf\xC3\xA9\ncafe\xCC\x81\n'

# One warning does not hide another, however late it comes.
{ echo 'a ' && cat keys others && printf '\xE9t\xE9'; } >list
doubts 'line 1 ends in a space' bloomline add f list
said 'line 40002 is not UTF-8'

# Ordinary lists get none.
printf '%s\n' 'https://a.example/?q=1,2' 'https://b.example/?q=1,2' 0.0.0.0 127.0.0.1 'Zoë' '日本 🙂' >list
prints '' bloomline add f list --strict
prints '' bloomline add f --strict <<<'Smith, Ann'
prints 'a,b' bloomline dedupe --approximate <<<$'a,b\na,b'

for program in gzip lz4 xz bzip2 zstd; do
  command -v $program >/dev/null || continue
  $program -c <keys >packed
  for format in lines hex; do
    refuses "unpack it with: $program -dc" bloomline add f packed --key-format $format
    [[ $(wc -l <err) == 1 ]]
  done
  doubts "unpack it with: $program -dc" bloomline add f packed --key-format nul
done
gzip <before >f.gz
refuses 'it is compressed with gzip' bloomline query f.gz keys

doubts saturated bloomline build keys -n 10 -o f
[[ $(wc -l <err) == 1 ]]

# The manual's recipes, as typed.
printf '\xEF\xBB\xBFemail,name\r\nann@example.com,"Lee, Ann"\r\n"bob@example.com",Bob\r\n' >users.csv
printf 'id,email\r\n1,ann@example.com\r\n2,bob@example.com\r\n' >plain.csv
printf '# Ads\r\n\r\n0.0.0.0 a.example b.example # two\r\n127.0.0.1\tc.example\r\n' >hosts
printf 'Zo\xEB\r\n\x80uro\r\n' >names.txt
gzip <keys >urls.txt.gz
sed -n '/^### Recipes/,/^## /p' "$2" | awk '/^```/ { fenced = !fenced; next } fenced' >recipes
prints '' bash -e recipes

# is_of FILTER KEY...
is_of() { printf '%s\n' "${@:2}" | bloomline build -o expected && cmp expected "$1" && rm expected; }
is_of users.filter {ann,bob}@example.com
is_of plain.filter {ann,bob}@example.com
is_of hosts.filter {a,b,c}.example
is_of names.filter Zoë €uro
holds urls.filter keys
