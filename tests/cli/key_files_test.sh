#!/usr/bin/env bash
# A file as people have it gives a filter of all its keys, or a refusal that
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
no_bare_keys 'with bars' 'ann@example.com|1\nbob@example.com|2\n'
no_bare_keys 'with spaces' "$(seq -f 'apple %g' 10)"
no_bare_keys "name server's rules" 'address=/a.example/0.0.0.0\n'
no_bare_keys "name server's rules" 'local-zone: "a.example" always_nxdomain\n'
no_bare_keys "name server's rules" '; Ads\n@ IN NS localhost.\na.example CNAME .\n*.a.example CNAME .\n'
no_bare_keys YAML 'payload:\n  - a.example\n  - b.example\n'
no_bare_keys 'hosts file; give --column 2' '# a\n# b\n# c\n0.0.0.0 a.example\n127.0.0.1\tb.example\n'
no_bare_keys 'hashes with counts' 'AAAA1111BBBB2222CCCC3333DDDD4444EEEE5555:12\n'
no_bare_keys "ad blocker" '! Title: mine\n||ads.example^\n'
no_bare_keys JSON '[\n  "ann",\n  "bob"\n]\n'
no_bare_keys JSON '["ann","bob"]'
no_bare_keys XML '<?xml version="1.0"?>\n<urlset>\n  <url><loc>https://a.example/</loc></url>\n</urlset>\n'
no_bare_keys 'line 3: is not UTF-8' 'tea\ncaf\xC3\xA9\ncaf\xE9\n'
no_bare_keys 'line 2: has an accent apart' 'caf\xC3\xA9\ncafe\xCC\x81\n'

# Real keys pass unasked, alone or together.
real=('https://a.example/?q=1,2' 'https://b.example:8443/a;b' 'example.com:443' 0.0.0.0 2001:db8::1
  '[::1]:80' user:123 'Ann Lee' 'Lee, Ann' 'Zoë' '日本 🙂' '#hashtag' '<id@example.com>'
  'iPhone 15' 'a,b' 'Order #1' ' a ' '"a"' '# a'
  '{3f2504e0-4f89-11d3-9a0c-0305e82c3301}')
for key in "${real[@]}"; do
  prints '' bloomline add f <<<"$key"
  prints "$key" bloomline query f <<<"$key"
done
for key in 'iPhone 16' 'a,c' 'Order #2'; do exits 1 bloomline query f <<<"$key"; done
exits 1 bloomline query f --column model <<<$'model\niPhone 16'
printf '%s\n' "${real[@]}" >list
holds f list
prints 'a,b' bloomline dedupe --approximate <<<$'a,b\na,b'
printf '%s\n' 'Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/'{1..20}.0 >agents
reports '.keys_read == 20 and .capacity == 20' bloomline build agents -o agents.filter
holds agents.filter agents
refuses 'or none' bloomline query agents.filter agents --column 1
holds agents.filter agents --column 1 --separator none

# Lines that look like a table are answered once the filter holds them.
seq -f '%g,7' 300 >pairs
bloomline add f pairs --key-format lines
prints "$(<pairs)" bloomline query f pairs

# finds KEYS CONTENT FLAG...: the filter holds those keys, and perhaps others.
finds() {
  rm -f got
  printf %b "$1" >expected-keys
  printf %b "$2" >table
  prints '' bloomline build table -o got -n 1000 -r 1e-9 "${@:3}"
  holds got expected-keys --key-format lines
}
for flags in '' '--column 1'; do
  read -ra words <<<"$flags"
  for line in 'a.example #ads' 'a.example\t# ads, trackers' 'a.example ; ads' 'a.example\xC2\xA0' \
    ' a.example ' '\xE2\x80\x8Ba.example' '"a.example"' "'a.example'"; do
    finds 'a.example\nb.example\n' "$line\n${line/a./b.}\n" "${words[@]}"
    bloomline build expected-keys -o clean -n 1000 -r 1e-9
    prints 2 bloomline query clean table -c "${words[@]}"
  done
  finds 'Acme, Inc.\nInitech\n5" disk\n' 'name\n"Acme, Inc."\nInitech\n"5"" disk"\n' "${words[@]}"
done
# A few rows of another shape, however late.
for line in '0.0.0.0 a.example' '7,a.example' 'a.example|7' 'a.example 7' '||a.example^' \
  'address=/a.example/#' 'a.example CNAME .' '  - a.example' 'a.example ads' 'a.example#ads' \
  '7, a.example' '::1 a.example' 'a.example // ads'; do
  finds 'a.example\n' "$(seq 300)\n$line\n"
done
finds 'AAAA1111BBBB2222\n' "$(seq 300)\nAAAA1111BBBB2222:7\n"
finds 'Order #1\n' 'Order #1,open\nOrder #2,shut\n'
finds 'Acme, Inc.\n' '"Acme, Inc."\n"Initech, Ltd."\n'
finds 'Ann Lee\n' '10.0.0.1\tAnn Lee\n10.0.0.2\tBob Dam\n' --column 2
finds 'iPhone 15\n' 'iPhone 15\n' --column 1
finds 'a\nb\nc\nc,7\n' 'a\nb\nc,7\n' --column 1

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
  # By number, a header cannot be told from a row.
  check=gives
  [[ $column != 2 ]] || check=finds
  $check "$two" 'id,Email\r\n1,ann@example.com\r\n2,bob@example.com' --column $column
  $check "$two" 'Email,,\n,,\nid,email,note\n1,ann@example.com,"a ""b"",\nc"\n,,\n2,"bob@example.com",\n' \
    --column $column
  $check "$two" 'Our users\n\n# new\nid;email;price\n1; ann@example.com ;2,5\n\n2;bob@example.com;3,5\n3;;1,0\n' \
    --column $column
  $check "$two" '\xEF\xBB\xBFid\temail\tname\n1\tann@example.com\tLee, Ann\n2\tbob@example.com\t\n' --column $column
  $check "$two" 'id   email\n1    ann@example.com\n22\tbob@example.com\n' --column $column
  $check "$two" 'id|email\n1|ann@example.com\n2|bob@example.com\n' --column $column --separator '|'
  $check "$two" 'id|email\n1|ann@example.com\n2|bob@example.com\n' --column $column
  $check "$two" '# id,email\n1,ann@example.com\n2,bob@example.com\n' --column $column
  $check "$two" 'note,email\nnew,ann@example.com\n# 2 in queue,bob@example.com\n' --column $column
  $check "$two" 'note,email\n"a\nb\nc\n\n# d",ann@example.com\n"e\nf",bob@example.com\n' --column $column
done
gives "$two" 'Mail\n"ann@example.com"\n  bob@example.com \n' --column mail
finds "$two" '# ours\n"ann@example.com",\nbob@example.com,\n' --column 1
gives "$two" 'ann@example.com|1\nbob@example.com|2\n' --column 1
gives 'admin\nuser1\nann.lee\n' 'admin,staff\nuser1,staff\nann.lee,guest\n' --column 1
gives 'de@example.com\n' 'name,code,email,size\n"Deluxe" edition,"de",de@example.com,64\n' --column email
finds "$two" 'Who,,Where,\nid,email,city,zip\n1,ann@example.com,,\n2,bob@example.com,,\n' --column email
finds 'ann@example.com\n' 'Report,2024\nid,email,No.\n1,ann@example.com,7\n' --column email
gives 'chr1\n' '#CHROM\tPOS\nchr1\t5\n' --column '#CHROM'
gives 'ab\n' 'hash,count\n6162,1\n' --column 1 --key-format hex
gives 'Zoë\n' 'NR,ÄRZTIN\n1,Zoë\n' --column ärztin
gives 'Ann Lee\nBob van Dam\n' ' Ann Lee\nBob van Dam  \n' --column 1
finds 'apple\n#pear\n' 'apple 120\n#pear  7\n' --column 1
gives 'ann\nbob\n' 'ann,unknown\nbob,31\n' --column 1
gives 'a.example\nb.example\nc.example\n' \
  '# Ads\r\n#0.0.0.0 old.example\r\n0.0.0.0 a.example b.example # two\r\n::1\tc.example\r\n' --column 2
gives 'abcdefgh\nijklmnop\n' '6162636465666768:12\n696A6B6C6D6E6F70:3\n' --column 1 --key-format hex
finds 'a\nb\nc\n' 'id\tkey\tnote\n1\ta\t"big\n2\tb\tx\n3\tc\t5"\n' --column key
finds 'a\nb\nc\n' 'id\tnote\tkey\n1\t"big\ta\n2\tx\tb\n3\t5"\tc\n' --column key
finds "$two" '1,ann@example.com,Oslo\n2,Bob,bob@example.com,Oslo\n3,Cy,cy@example.com,Rome\n' --column 3
finds "$two" 'id,name,email\n1,Ann,ann@example.com\n#2,bob@example.com\n' --column email

printf 'id,address\n1,"1 Main St\nOslo"\n' | bloomline build --column address -o addresses
exits 0 bloomline query addresses --key-format nul < <(printf '1 Main St\nOslo\0')

# To remove a key that was never added can lose others, so a doubtful one stays.
printf '%s\n' ann bob cy >names
bloomline build names --kind counting -n 1000 -o counting
exits 0 bloomline remove counting --column 2 <<<$'id,name\n1,ann'
said 'line 1 was not removed (1 such in all)'
exits 0 bloomline remove counting <<<$'bob #left\n# cy'
said 'line 1 was not removed (2 such in all)'
prints $'bob\ncy' bloomline query counting names
prints $'a #1\na\n a' bloomline dedupe --approximate <<<$'a #1\na\n a'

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
refuses_list "no header names the column 'email'" 'Email Address,Channel\nbob@example.com,email\n' --column email
refuses_list "no header names the column 'email'" '# Email Address,Channel\nbob@example.com,email\n' --column email
for column in email 3; do
  refuses_list 'line 2: has 3 columns where the table has 4' 'id,name,email,city\n2,bob@example.com,Oslo\n' \
    --column $column
done
refuses_list "--separator ':' or none" 'ann@example.com:1\nbob@example.com:2\n' --column 1
refuses_list "name server's rules" 'address=/a.example/0.0.0.0\n' --column 1
refuses_list 'several columns' 'a,a\n1,2\n' --column a
refuses_list 'line 3: has no column 2' 'id,email\n1,a\n2\n' --column email
refuses_list 'line 3: has 4 columns where the table has 3' 'id,name,email\n1,Bob,b@c\n2,Lee, Ann,a@c\n3,Cy,c@c\n' \
  --column email
refuses_list 'line 2: a quote is not closed' 'id,email\n1,"a\n2,b\n' --column email
refuses_list 'line 2: a quote is not closed' 'id,note\n1,"a\n2,b\n3,"c"\n' --column id
refuses_list "--separator ';' or ','" '1;2,5\n2;3,5\n' --column 1
refuses_list '--separator space or none' 'Ann Lee\nBob Dam\n' --column 1
refuses_list 'is not UTF-8' 'id,name\n1,Zo\xEB\n' --column name
refuses_list 'give --column' '6162636465666768:12\n' --key-format hex
refuses_list 'needs lines' 'a\0' --key-format nul --column 1
refuses 'a number from 1' bloomline query before keys --column 0
refuses 'requires --column' bloomline query before keys --separator ,

for program in gzip lz4 xz lzma bzip2 zstd; do
  command -v $program >/dev/null || continue
  $program -c <keys >packed
  for format in lines hex nul; do
    refuses "unpack it with: ${program/lzma/xz} -dc" bloomline add f packed --key-format $format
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
