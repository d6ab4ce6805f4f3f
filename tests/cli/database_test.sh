#!/usr/bin/env bash
# inspect reports on a RocksDB folder, and changes nothing in it.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

fingerprint() { find db -printf '%p %s %T@\n' -type f -exec cksum {} \; | sort; }

"$2" db
fingerprint >before
reports '(.warnings | length) == 1 and (.groups | INDEX(.column_family)
  | (.default | .level == 0 and .policy == "bloomline.compact:10" and .keys == 20000
                and .bits_per_key < 7.5 and (.expected_rate - 0.0096 | fabs) < 0.001)
  and (.stock | (.bits_per_key - 10 | fabs) < 0.1 and .expected_rate == null)
  and (.["last\u001b[2J\nnone"] | .files_without_filter == 1 and .on_purpose == 1)
  and (.["own-order"] | .level > 0 and .policy == "none" and .files > 1
                        and .files_without_filter == .files and .on_purpose == 0))' bloomline inspect db

reports '.scan_filter_bytes > 17000 and .scan_filter_bytes < 19000
  and (.groups | map(.scan_filter_files) | add) == 2' bloomline inspect db

exits 0 bloomline inspect db/
grep -q '^default  *0  *bloomline.compact:10 ' out
grep -qF 'last\x1b[2J\x0anone ' out
said 'of own-order has files without a filter'

reports '(.assumes | test("uniform misses")) and (.warnings[0] | test("own-order has a comparator"))
  and (.plans | INDEX(.column_family + " " + .spec)
  | (.["stock today"].wasted_reads - 0.019 | fabs) < 0.003
  and (.["stock bloomfilter:10"].bytes == .["stock today"].bytes)
  and .["stock none"].wasted_reads == 2 and .["last\u001b[2J\nnone today"].wasted_reads == 1
  and .["stock bloomline.compact:10"].bytes < 0.8 * .["stock today"].bytes)' \
  bloomline plan db bloomfilter:10 bloomline.compact:10 none
exits 0 bloomline plan db
grep -q '^stock  *bloomline.auto:10 ' out
grep -qF 'last\x1b[2J\x0anone ' out
refuses 'names no filter policy' bloomline plan db blomfilter:10
refuses 'from 1 to 64' bloomline plan db bloomline.auto:0
refuses 'read its report' bloomline plan db bloomfilter:10 bloomline.budget
refuses 'name specs' bloomline plan db --rate 1%
refuses 'nor a folder' bloomline plan no-such-folder
refuses 'specs are for a folder' bloomline plan 5000 bloomfilter:10
fingerprint | cmp - before

# A table's format version stands before its 8-byte magic number.
cp -r db newer
for table in newer/*.sst; do
  printf c | dd of="$table" bs=1 seek=$(($(stat -c %s "$table") - 12)) conv=notrunc status=none
done
refuses Corruption bloomline inspect newer
sed -i 's/rocksdb_version=.*/rocksdb_version=99.1.0/' newer/OPTIONS-*
refuses 'written by RocksDB 99.1, and this bloomline was built for' bloomline inspect newer

refuses 'not a RocksDB folder' bloomline inspect bin
rm "$(find db -name '*.sst' | sort | tail -1)"
refuses 'No such file' bloomline inspect db
