#!/usr/bin/env bash
# Each failure names its cause, and leaves the files as they were.
# Usage: failures_test.sh BLOOMLINE FAILING_FOLDER_SYNC_LIBRARY
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

mkdir data
bloomline build keys --kind counting -o data/f
cp data/f before

with_small_disk() (
  ulimit -f 8
  "$@"
)

printf 'a\0\n\0' >utf16
printf '31\n32\nxyz\n' >bad-hex
for command in 'build -o' add remove; do
  read -ra words <<<"$command data/f"
  refuses 'utf16: line 1: holds a NUL byte' bloomline "${words[@]}" keys utf16
  refuses 'bad-hex: line 3: not hex' bloomline "${words[@]}" --key-format hex bad-hex
  refuses 'gone: No such file' bloomline "${words[@]}" keys gone
  refuses 'is a folder' bloomline "${words[@]}" data
  refuses --max-bytes bloomline "${words[@]}" keys --max-bytes 1KiB
  refuses 'File too large' with_small_disk bloomline "${words[@]}" keys
  cmp data/f before
  [[ $(ls -A data) == f ]]
done

refuses 'has lines but no NUL' bloomline build keys --key-format nul -o data/f
refuses 'has about 0;' bloomline build /dev/null -o data/f
exits 2 sh -c 'bloomline add data/f utf16 2>&-'
refuses 'standard input' sh -c 'bloomline add data/f <&-'
cmp data/f before

# The exit code says whether it is safe to repeat a change that is in place.
unsynced=(env LD_PRELOAD="$2" ASAN_OPTIONS=verify_asan_link_order=0 bloomline)
cp before unsynced
reports '.keys_read == 20000' "${unsynced[@]}" remove unsynced keys
said 'a crash could undo the change'
exits 1 bloomline query unsynced keys
refuses 'could not be synced' "${unsynced[@]}" add unsynced keys
holds unsynced keys
# The keys overfill the pipe, so the filter is loaded before its folder moves.
mkdir moving
cp before moving/f
refuses 'cannot save' sh -c '{ cat keys && mv moving moved; } | bloomline remove moving/f'
cmp moved/f before

for size in 4K 4M 4G; do
  refuses 'is not a size' bloomline build keys -o f --max-bytes $size
done
for rate in 0 1 nan -0.1 1e-10 0,01 ''; do
  refuses 'is not a rate' bloomline build keys -o f --rate "$rate"
done
for capacity in 0 -5 1,000 1.000 1e30 many; do
  refuses 'is not a count' bloomline build keys -o f --capacity $capacity
done
refuses 'is not lines|nul|hex' bloomline build keys -o f --key-format csv
refuses 'is not blocked|' bloomline build keys -o f --kind cuckoo
refuses 'between 1e-6' bloomline build keys -o f --kind scalable --rate 1e-9
refuses --max-bytes bloomline build keys -o f --capacity 100G
refuses --max-bytes bloomline build keys -o f --kind compact --max-bytes 1kB
refuses 'leave out --capacity' bloomline build keys -o f --kind compact -n 5
refuses 'No such file' bloomline build keys -o gone/f
refuses 'saved to a file' bloomline build keys -o -
[[ ! -e f ]]

refuses 'would replace the keys' bloomline build keys -o ./keys --force
refuses 'not a saved Bloomline filter' bloomline add keys data/f
refuses 'also the output' sh -c 'bloomline query data/f keys >>keys'
seq 1 20000 | cmp - keys

head -c 5000 before >short
refuses 'claims more bytes' bloomline query short keys
{ head -c 5000 before && echo damage && tail -c +5008 before; } >damaged
refuses checksum bloomline query damaged keys
[[ ! -s out ]]
exits 0 bloomline query --skip-checksum damaged keys
refuses checksum bloomline query --map damaged keys
refuses 'No such file' bloomline inspect gone

bloomline build keys --format guava -o guava
head -c 5000 guava >short
refuses "Guava's form, its length is wrong: its header calls for 23,974 bytes, and it has 5,000" \
  bloomline query short keys
cat guava keys >long
refuses 'calls for 23,974 bytes' bloomline add long keys
lz4 -qc <short >short.lz4
refuses "length is not that in its header" bloomline inspect short.lz4
head -c 4 guava >short
refuses "Guava's form, it is cut short" bloomline inspect short

# The lines before a bad one are still answered.
refuses 'line 3' bloomline query data/f --key-format hex bad-hex
[[ $(<out) == $'31\n32' ]]

for command in 'query data/f keys' 'inspect data/f' 'plan 5' --help; do
  refuses 'No space left' sh -c "bloomline $command >/dev/full"
done

# A full filter would drop more new lines than its rate allows.
refuses 'raise --max-bytes' bloomline dedupe --approximate -n 2000 --max-bytes 10kB keys
seq "$(tail -1 out)" | cmp - out
exits 0 bloomline dedupe --approximate -n 100 keys
(($(wc -l <out) > 19990))

# A reader that has seen enough ends the command without a message.
{ yes 1 | bloomline query data/f 2>err || true; } | head -1 >out
[[ $(<out) == 1 && ! -s err ]]
