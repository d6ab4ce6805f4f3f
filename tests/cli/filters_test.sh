#!/usr/bin/env bash
# Builds, queries and changes filter files.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

for kind in blocked concurrent classic counting scalable bloom compact; do
  prints '' bloomline build keys --kind $kind -o $kind
  bloomline query $kind <keys | cmp - <(seq 1 20000)
  reports '.keys_read == 20000 and .keys_maybe < 260' bloomline query $kind others
  # A pipe gives the same filter as a file.
  seq 1 20000 | bloomline build --kind $kind -o piped
  cmp piped $kind
done

# grep's options and exit codes.
printf 'one\ntwo\n' >two
bloomline build two -o f --rate 1e-6 --capacity 1k
prints two bloomline query f <<<$'two\nthree'
prints three bloomline query -v f <<<$'two\nthree'
prints 4 bloomline query -c f two - <<<$'two\nthree\none'
exits 1 bloomline query f <<<three
exits 1 bloomline query -c f </dev/null
[[ $(<out) == 0 ]]
prints '' bloomline query -q f < <(yes one)
refuses excludes bloomline query -q --json f two

# However the keys were saved, the filter and the answers are the same.
for text in 'one\r\ntwo\r\n' '\xEF\xBB\xBFone\ntwo\n' 'one\ntwo'; do
  printf %b "$text" >saved
  bloomline build saved -o g --rate 0.0001% --capacity 1e3
  cmp f g
  prints $'one\ntwo' bloomline query f saved
done
printf 'one\0two\0' | bloomline build --key-format nul -o g -r 1e-6 -n 1000
cmp f g
printf 'one\nx\0two' | bloomline query f --key-format nul | cmp - <(printf 'two\0')
prints 6F6E65 bloomline query f --key-format hex <<<$'6F6E65\n00ff'

# A slow pipe gets each answer before it sends the next key.
mkfifo asked answered
bloomline query f <asked >answered &
exec 3>asked 4<answered
echo one >&3
read -r -t 30 answer <&4
[[ $answer == one ]]
exec 3>&- 4<&-
wait $!

for kind in blocked concurrent classic counting scalable; do
  bloomline build keys --kind $kind --capacity 40k -o f --min-keys 20k
  reports '.keys_read == 20000 and .keys_new > 19800' bloomline add f others
  holds f keys others
done
refuses read-only bloomline add compact others

bloomline build keys others --kind counting -o f
prints '' bloomline remove f others
holds f keys
reports '.keys_maybe < 100' bloomline query f others
refuses 'line 2 is not in the filter' bloomline remove f <<<$'1\nnever-added'
holds f keys
# An error after the save would invite a second removal.
exits 0 sh -c 'echo 1 | bloomline remove f --json >/dev/full'
said 'the change was made'
refuses '--kind counting' bloomline remove blocked keys

bloomline build keys -n 40k -o a
bloomline build others -n 40k -o b
bloomline build keys others -o both
prints '' bloomline merge a b -o a
cmp a both
refuses 'different capacity' bloomline merge a blocked -o merged
refuses 'different kinds' bloomline merge classic blocked -o merged
[[ ! -e merged ]]

# Writers of one file lose none of each other's keys.
bloomline build /dev/null -n 2M -o shared
split -n l/8 keys part.
writers=()
for part in part.*; do
  bloomline add shared "$part" &
  writers+=($!)
done
for writer in "${writers[@]}"; do wait "$writer"; done
holds shared keys

# A file keeps its form, and its frames are those of the lz4 program.
bloomline build two -n 1M --lz4 -o sparse
reports '.lz4 and .file_bytes < .bytes / 3' bloomline add sparse <<<three
lz4 -qdc sparse >unpacked
bloomline merge sparse --no-lz4 -o plain
cmp plain unpacked
lz4 -qc <blocked >packed
holds packed keys

bloomline build keys --format guava -n 40k -o guava
reports '.format == "guava" and .kind == "classic"' bloomline add guava others
holds guava keys others
bloomline merge guava --format container -o converted
reports '.format == "container"' bloomline inspect converted
holds converted keys others
refuses 'needs --kind classic' bloomline build keys --format guava -k compact -o f
