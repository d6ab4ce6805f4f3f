#!/usr/bin/env bash
# A file as people have it gives the filter of a clean list, or a refusal that
# names the cause and changes nothing.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

bloomline build keys -n 1M -o before

# refuses_list CAUSE CONTENT [FLAG...]
refuses_list() {
  printf %b "$2" >list
  cp before f
  refuses "$1" bloomline add f list "${@:3}"
  refuses "$1" bloomline build list keys -o f "${@:3}"
  refuses "$1" bloomline query f list "${@:3}"
  cmp f before
}

# no_bare_keys CAUSE CONTENT
no_bare_keys() {
  refuses_list "$@"
  said '--key-format lines'
  prints '' bloomline add f list --key-format lines
  holds f list --key-format lines
}
no_bare_keys 'line 1: this is a table with commas; give --column' 'id,email\r\n1,ann@example.com\r\n'
no_bare_keys 'with commas' 'url,status\nhttps://a.example/x,200\nhttps://b.example/y,404\n'
no_bare_keys 'with commas' 'ann@example.com,\nbob@example.com,\n'
no_bare_keys 'with semicolons' 'Our users\n\nid;price\n1;2,5\n2;3,5\n'
no_bare_keys 'with tabs' 'id\temail\n1\ta@b.c\n'
no_bare_keys 'with spaces' 'apple 120\n'
no_bare_keys 'in quotes' '"email"\n"a@b.c"\n'
no_bare_keys 'hosts file; give --column 2' '# a\n# b\n# c\n0.0.0.0 a.example\n127.0.0.1\tb.example\n'
no_bare_keys 'hashes with counts' 'AAAA1111BBBB2222CCCC3333DDDD4444EEEE5555:12\n'
no_bare_keys "ad blocker" '! Title: mine\n||ads.example^\n'
no_bare_keys JSON '[\n  "ann",\n  "bob"\n]\n'
no_bare_keys JSON '["ann","bob"]'
no_bare_keys XML '<?xml version="1.0"?>\n<urlset>\n  <url><loc>https://a.example/</loc></url>\n</urlset>\n'
no_bare_keys 'line 3: is not UTF-8' 'tea\ncaf\xC3\xA9\ncaf\xE9\n'
no_bare_keys 'line 2: has an accent apart' 'caf\xC3\xA9\ncafe\xCC\x81\n'
no_bare_keys 'line 1: starts or ends in a space' '  ann@example.com\n'
no_bare_keys 'line 20001: starts or ends in a space' "$(<keys)\nlate \n"

# Real keys pass unasked, alone or together.
real=('https://a.example/?q=1,2' 'https://b.example:8443/a;b' 'example.com:443' 0.0.0.0 2001:db8::1
  '[::1]:80' user:123 'Ann Lee' 'Lee, Ann' 'Zoë' '日本 🙂' '#hashtag' '<id@example.com>'
  '{3f2504e0-4f89-11d3-9a0c-0305e82c3301}')
for key in "${real[@]}"; do prints '' bloomline add f <<<"$key"; done
printf '%s\n' "${real[@]}" >list
holds f list
prints 'a,b' bloomline dedupe --approximate <<<$'a,b\na,b'

# gives KEYS CONTENT FLAG...: the filter is that of those keys.
gives() {
  rm -f expected got
  printf %b "$1" | bloomline build -o expected --key-format lines
  printf %b "$2" >table
  prints '' bloomline build table -o got "${@:3}"
  cmp -s expected got || fail "$2 gave other keys: $(bloomline query got table "${@:3}")"
}
two='ann@example.com\nbob@example.com\n'
for column in email EMAIL 2; do
  gives "$two" 'id,Email\r\n1,ann@example.com\r\n2,bob@example.com' --column $column
  gives "$two" 'Email,,\n,,\nid,email,note\n1,ann@example.com,"a ""b"",\nc"\n,,\n2,"bob@example.com",\n' \
    --column $column
  gives "$two" 'Our users\n\n# new\nid;email;price\n1; ann@example.com ;2,5\n\n2;bob@example.com;3,5\n3;;1,0\n' \
    --column $column
  gives "$two" '\xEF\xBB\xBFid\temail\tname\n1\tann@example.com\tLee, Ann\n2\tbob@example.com\t\n' --column $column
  gives "$two" 'id   email\n1    ann@example.com\n22\tbob@example.com\n' --column $column
  gives "$two" 'id|email\n1|ann@example.com\n2|bob@example.com\n' --column $column --separator '|'
done
gives "$two" 'Mail\n"ann@example.com"\n  bob@example.com \n' --column mail
gives "$two" '# ours\n"ann@example.com",\nbob@example.com,\n' --column 1
gives 'Zoë\n' 'NR,ÄRZTIN\n1,Zoë\n' --column ärztin
gives 'Ann Lee\nBob van Dam\n' ' Ann Lee\nBob van Dam  \n' --column 1
gives 'apple\n#pear\n' 'apple 120\n#pear  7\n' --column 1
gives 'ann\nbob\n' 'ann,unknown\nbob,31\n' --column 1
gives 'a.example\nb.example\nc.example\n' \
  '# Ads\r\n#0.0.0.0 old.example\r\n0.0.0.0 a.example b.example # two\r\n::1\tc.example\r\n' --column 2
gives 'abcdefgh\nijklmnop\n' '6162636465666768:12\n696A6B6C6D6E6F70:3\n' --column 1 --key-format hex

# Excel's "Unicode text", and a list in each other form that has a mark.
printf 'id\temail\r\n1\tZoë@example.com\r\n' | iconv -t UTF-16 -f UTF-8 >excel
refuses 'with tabs' bloomline query before excel
bloomline build excel --column email -o zoe
prints $'1\tZoë@example.com' bloomline query zoe excel --column email
holds zoe <<<'Zoë@example.com'
for encoding in UTF-16LE UTF-16BE UTF-32LE UTF-32BE; do
  { printf '\xEF\xBB\xBF' && cat keys; } | iconv -f UTF-8 -t $encoding | bloomline build -n 1M -o wide
  cmp wide before
done
head -c -1 excel >cut-short
refuses 'damaged or cut' bloomline query zoe cut-short --column email

prints $'1,a\n3,b' bloomline dedupe --approximate --column key <<<$'n,key\n1,a\n2,a\n3,b'

refuses_list "no header names the column 'mail'" 'id,email\n1,a\n' --column mail
refuses_list 'several columns' 'a,a\n1,2\n' --column a
refuses_list 'line 3: has no column 2' 'id,email\n1,a\n2\n' --column email
refuses_list 'line 3: has 4 columns where the table has 3' 'id,name,email\n1,Bob,b@c\n2,Lee, Ann,a@c\n3,Cy,c@c\n' \
  --column email
refuses_list 'line 2: a quote is never closed' 'id,email\n1,"a\n2,b\n' --column email
refuses_list 'line 2: a quote is not closed' 'id,note\n1,"a\n2,b\n3,"c"\n' --column id
refuses_list "--separator ';' or ','" '1;2,5\n2;3,5\n' --column 1
refuses_list '--separator space or none' 'Ann Lee\nBob Dam\n' --column 1
refuses_list 'is not UTF-8' 'id,name\n1,Zo\xEB\n' --column name
refuses_list 'give --column 1' '6162636465666768:12\n' --key-format hex
refuses_list 'needs lines' 'a\0' --key-format nul --column 1
refuses 'a number from 1' bloomline query before keys --column 0
refuses 'requires --column' bloomline query before keys --separator ,

for program in gzip lz4 xz bzip2 zstd; do
  command -v $program >/dev/null || continue
  $program -c <keys >packed
  for format in lines hex nul; do
    refuses "unpack it with: $program -dc" bloomline add f packed --key-format $format
    [[ $(wc -l <err) == 1 ]]
  done
done
gzip <before >f.gz
refuses 'it is compressed with gzip' bloomline query f.gz keys

cp before f
refuses saturated bloomline build keys -n 10 -o f --strict
cmp f before
exits 0 bloomline build keys -n 10 -o f
said 'warning: f is saturated'
