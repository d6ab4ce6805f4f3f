#!/usr/bin/env bash
# What an output may replace.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

bloomline build keys -n 1M -o before
seq 9000 >fewer
bloomline build fewer -o small

# A source that failed, or was cut short.
cp before f
keeps 'and its replacement has about 0;' \
  sh -c 'gzip -dc missing.gz | bloomline build -o f --capacity 1M'
grep -Eq 'it has about (19|20),[0-9]{3} keys.*give --min-keys' err
keeps --min-keys bloomline build fewer --kind compact -o f
keeps --min-keys bloomline build fewer -o f --force
keeps --min-keys bloomline merge small -o f --force
sed 's/.*/connection refused/' keys >repeats
keeps 'its replacement has about 1;' bloomline build repeats -o f
for form in '--kind compact' '--kind scalable -n 100' '--format guava' --lz4; do
  read -ra words <<<"$form"
  bloomline build keys "${words[@]}" -o f
  keeps --min-keys bloomline build fewer -o f
done
prints '' bloomline build <(seq 11000) -o f
prints '' bloomline build /dev/null -n 1M -o new

# Comments, blank lines and second readings of a line are no sign of a whole source.
seq -f '# comment %g' 60 >comments
seq 100 | bloomline build -o f --min-keys 100
keeps 'keys read: 0, besides 60' bloomline build comments -o f
keeps 'cut short' bloomline build comments <(seq 10) -o f --kind compact
keeps 'cut short' bloomline build <(seq -f '%g.example #ads' 30) -o f
keeps '--min-keys is 50, and keys read: 0' bloomline build comments -o f --min-keys 50
keeps 'keys read: 0' bloomline build <(seq 60 | tr -cd '\n') -o f --min-keys 50
keeps 'keys read: 0' bloomline build -o f --column 2 --min-keys 1 <<<id,email
prints '' bloomline build comments -o f --key-format lines
# Such a list can still replace its own filter.
seq -f '%g.example #ads' 10 >remarks
bloomline build comments remarks -o f --min-keys 10
prints '' bloomline build comments remarks -o f
keeps 'cut short' bloomline build comments -o f
seq -f '7,%g.example #ads' 5000 | cat <(seq 100) - >long
bloomline build long -o f
prints '' bloomline build long -o f
keeps 'cut short' bloomline build <(head -2000 long) -o f

# A minimum takes the place of half.
cp before f
keeps '--min-keys is 20,001, and keys read: 20,000' bloomline build keys -o f --min-keys 20001
keeps '--min-keys is 10,000' bloomline merge small -o f --force --min-keys 10k
refuses --min-keys bloomline build /dev/null -n 1M -o absent --min-keys 1
[[ ! -e absent ]]
prints '' bloomline build keys -o f --min-keys 20k
prints '' bloomline merge small -o f --force --min-keys 8k
cmp f small
prints '' bloomline build /dev/null -o f --min-keys 0
reports '.estimated_keys == 0' bloomline inspect f

# A file that is no filter.
split -n l/3 --additional-suffix .txt keys part
refuses 'partaa.txt is not a filter file' bloomline build -o part*.txt
cat part*.txt | cmp - keys
lz4 -qc <keys >keys.lz4
for content in keys keys.lz4; do
  for command in 'build others' 'merge before'; do
    read -ra words <<<"$command"
    cp $content f
    keeps --force bloomline "${words[@]}" -o f
    keeps --force bloomline "${words[@]}" -o f --min-keys 0
    prints '' bloomline "${words[@]}" -o f --force
    exits 0 bloomline inspect f
  done
done

# The refusal comes before a pipe's keys are used up.
cp keys f
prints key sh -c 'bloomline build -o f 2>/dev/null || cat' <<<key

# An empty file, and a filter that was cut short.
for bytes in 0 5000; do
  head -c $bytes before >f
  prints '' bloomline build fewer -o f
  cmp f small
done
