#!/usr/bin/env bash
# Other processes use the same filter file at the same time.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

mkfifo asked answered

# query_across FILTER COMMAND...: runs the command between two keys of a query
# of `f`, a copy of the filter. Sets `code`, and leaves `out` and `err`.
query_across() {
  cp -p "$1" f
  bloomline query "${flags[@]}" f <asked >answered 2>err &
  exec 3>asked 4<answered
  echo 1 >&3
  read -r -t 30 <&4
  "${@:2}"
  seq 100 >&3
  exec 3>&-
  cat <&4 >out
  code=0
  wait $! || code=$?
}

is_unharmed() {
  query_across "$@"
  [[ $code == 0 && $(<out) == "$(seq 100)" ]] || fail "'$*' gave $code: $(<err)"
}

bloomline build -o tiny <<<1
for kind in blocked compact; do
  bloomline build keys --kind $kind -o ours
  bloomline build others --kind $kind -o theirs
  flags=()
  is_unharmed ours cp theirs f
  is_unharmed ours cp tiny f
  is_unharmed ours truncate -s 0 f
  flags=(--map)
  is_unharmed ours sh -c 'cp theirs new && mv new f'
  is_unharmed ours sh -c 'chmod 600 f && ln -f f link && rm f'
done

# The keys overfill the pipe, so the filter is loaded before another is delivered.
bloomline build keys -n 100k -o f
refuses 'another program has replaced it' \
  sh -c '{ cat keys && cp theirs new && mv new f; } | bloomline add f'
cmp f theirs

# Returns once the build holds its lock: the keys overfill the pipe.
begin_slow_build() {
  bloomline build -n 100k -o "$1" <asked &
  slow=$!
  exec 3>asked
  cat keys >&3
}

# Another build and an add of data/f come after the slow build.
takes_turns() {
  { bloomline build others -n 100k -o data/f && bloomline add data/f <<<late; } 3>&- &
  later=$!
  eventually has_waiter_or_ended
  exec 3>&-
  wait $slow
  wait $later
  holds data/f others - <<<late
  [[ $(ls -A data) == f ]]
}

has_waiter_or_ended() {
  local builder
  builder=$(cat "/proc/$later/task/$later/children" 2>/dev/null) || return 0
  [[ $(readlink "/proc/${builder% }"/fd/*) == *.lock* ]]
}

mkdir data
begin_slow_build data/f
[[ ! -e data/f ]]
prints '' bloomline build keys -o data/unrelated
rm data/unrelated
takes_turns

bloomline build keys -o data/f
begin_slow_build data/f
rm data/f
takes_turns

rm data/f
ln -s data/f dangling
begin_slow_build dangling
takes_turns

# An interrupted writer leaves nothing, and a killed one holds nobody up.
for signal in TERM KILL; do
  begin_slow_build data/f
  kill -$signal $slow
  wait $slow 2>/dev/null || true
  exec 3>&-
  [[ $signal == KILL ]] || [[ $(ls -A data) == f ]]
done
prints '' bloomline add data/f keys
[[ $(ls -A data) == f ]]
