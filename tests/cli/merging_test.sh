#!/usr/bin/env bash
# A merge keeps the keys of the filter that it replaces.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

lacks='may have keys that the merge lacks'
seq 40001 60000 >third

# The shell gives the first name to -o.
for list in keys others third; do bloomline build $list -n 100k -o $list.filter; done
refuses "keys.filter $lacks" bloomline merge -o ./*.filter
said 'name it as an input too, or give --force'
holds keys.filter keys

for form in '--kind blocked' '--kind concurrent' '--kind counting' '--format guava' --lz4; do
  read -ra words <<<"$form -n 100k"
  bloomline build keys "${words[@]}" -o a
  bloomline build others "${words[@]}" -o b

  # The union lacks one key.
  bloomline build keys - "${words[@]}" -o f --min-keys 0 <<<one-more
  keeps "$lacks" bloomline merge a b -o f
  keeps "$lacks" bloomline merge a b -o f --min-keys 0

  # The output is an input, in any place and by any name.
  ln -sf f link
  prints '' bloomline merge b ./f -o link
  holds f keys others - <<<one-more

  prints '' bloomline merge a b -o f --force
  exits 1 bloomline query f <<<one-more
  prints '' bloomline merge a b -o f
done

# The inputs have grown since the last merge.
bloomline add a third
prints '' bloomline merge a b -o f
holds f keys others third

# A false positive is no count: removing other keys would take it away.
bloomline build keys --kind counting -r 10% -o a
exits 0 bloomline query a others
head -1 out | bloomline build --kind counting -r 10% -n 20k -o f --min-keys 0
keeps "$lacks" bloomline merge a -o f

# Filters of another kind or size cannot be compared.
for form in '-n 50k' '--kind classic' '--kind scalable' '--kind compact' '--kind bloom'; do
  read -ra words <<<"$form"
  bloomline build others "${words[@]}" -o f --min-keys 0
  keeps "$lacks" bloomline merge keys.filter -o f
  # Converting it is safe, in place and again.
  prints '' bloomline merge f --lz4 -o f
  rm -f copy
  prints '' bloomline merge f -o copy
  prints '' bloomline merge f --no-lz4 -o copy
  holds copy others
done

# Nor can one that does not load.
head -c 5000 others.filter >f
keeps 'give --force' bloomline merge keys.filter -o f
bloomline build others -n 1M -o f
keeps --max-bytes bloomline merge keys.filter -o f --max-bytes 500kB

# An empty file or filter has nothing to lose.
: >f
prints '' bloomline merge keys.filter -o f
bloomline build /dev/null -n 5 -o f --min-keys 0
prints '' bloomline merge keys.filter -o f
