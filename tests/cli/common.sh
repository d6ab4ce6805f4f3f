# shellcheck shell=bash
# Puts the program that $1 names on the PATH as `bloomline`, and moves to a
# temporary folder.
set -Eeuo pipefail
export LC_ALL=C

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'echo "${BASH_SOURCE[0]}:$LINENO: failed: $BASH_COMMAND" >&2' ERR
mkdir "$work/bin"
ln -s "$(realpath "$1")" "$work/bin/bloomline"
PATH=$work/bin:$PATH
cd "$work"

fail() {
  echo "${BASH_SOURCE[-1]}:${BASH_LINENO[-2]}: $*" >&2
  exit 1
}

# exits CODE COMMAND...: leaves the output in the files `out` and `err`.
exits() {
  local code=0
  "${@:2}" >out 2>err || code=$?
  ((code == $1)) || fail "'${*:2}' exited with $code, not $1: $(<err)"
}

# said TEXT: the last `exits` had TEXT on standard error.
said() { grep -qF -- "$1" err || fail "expected '$1' in: $(<err)"; }

# refuses CAUSE COMMAND...
refuses() {
  exits 2 "${@:2}"
  said "$1"
}

# keeps CAUSE COMMAND...: the command is refused, and `f` stays as it was.
keeps() {
  cp f kept
  refuses "$@"
  cmp f kept
}

# prints TEXT COMMAND...: succeeds with that output, and no message.
prints() {
  exits 0 "${@:2}"
  [[ $(<out) == "$1" && ! -s err ]] || fail "'${*:2}' printed: $(head -5 out err)"
}

# reports CONDITION COMMAND...: its JSON meets a condition in jq's language.
reports() {
  exits 0 "${@:2}" --json
  jq -e "$1" out >/dev/null || fail "expected $1 of: $(<out)"
}

# holds FILTER KEYS...: none of the keys is answered "absent".
holds() { exits 1 bloomline query --invert-match "$@"; }

# eventually COMMAND...
eventually() {
  for _ in {1..600}; do
    if "$@"; then return; fi
    sleep 0.05
  done
  fail "'$*' never succeeded"
}

seq 1 20000 >keys
seq 20001 40000 >others
