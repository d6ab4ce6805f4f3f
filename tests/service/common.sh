# shellcheck shell=bash
# Starts a Redis server in a temporary folder, and moves there.
# Arguments: the bloomline-serve program, and the folder of deployment files.
set -Eeuo pipefail
here=$(dirname "$(realpath "$0")")
# shellcheck source=../redis/local_server.sh
source "$here/../redis/local_server.sh"

program=$1
work=$(mktemp -d)
trap 'kill $(jobs -p) 2>/dev/null || true; wait; rm -rf "$work"' EXIT
trap 'echo "${BASH_SOURCE[0]}:$LINENO: failed: $BASH_COMMAND" >&2' ERR
cd "$work"
start_redis "$work"

export BLOOMLINE_SECRET='the secret of the tests' BLOOMLINE_ADMIN_TOKENS=a-token-of-the-tests
token=$BLOOMLINE_ADMIN_TOKENS
unset BLOOMLINE_TOKENS

fail() {
  echo "${BASH_SOURCE[-1]}:${BASH_LINENO[-2]}: $*" >&2
  exit 1
}

# serve [ARGUMENT...]: starts a copy, and sets url, serve_pid and log.
serve() {
  log=$(mktemp -p "$work")
  "$program" --port 0 "$@" 2>"$log" &
  serve_pid=$!
  until url=$(grep -o 'http.*' "$log"); do
    kill -0 "$serve_pid" || fail "it did not start: $(<"$log")"
    sleep 0.02
  done
}

# call STATUS METHOD PATH [BODY [CURL_ARGUMENT...]]: leaves the files `out` and
# `headers`. A path that does not start with / is under /v1/filters/.
call() {
  local path=$3 status
  [[ $path == /* ]] || path=/v1/filters/$path
  status=$(curl -sS --noproxy '*' --globoff --path-as-is -X "$2" -o out -D headers -w '%{http_code}' \
    -H "Authorization: Bearer $token" ${4:+--data-binary "$4"} "${@:5}" "$url$path")
  [[ $status == "$1" ]] || fail "$2 $path gave $status, not $1: $(<out)"
}

# shows CONDITION: the last response meets a condition in jq's language.
shows() { jq -e "$1" out >/dev/null || fail "expected $1 of: $(<out)"; }

# refuses STATUS CAUSE METHOD PATH...
refuses() {
  call "$1" "${@:3}"
  jq -r .message out | grep -qF -- "$2" || fail "expected '$2' in: $(<out)"
}

# answers FILTER KEYS ANSWERS: both are JSON lists.
answers() {
  call 200 POST "$1/query" "{\"keys\": $2}"
  shows ".answers == $3"
}

# counts LINE: the metrics have this line.
counts() {
  call 200 GET /metrics
  grep -qxF -- "$1" out || fail "expected '$1' in: $(grep _total out)"
}

# logs COUNT PATTERN: so many lines of the log match.
logs() {
  [[ $(grep -c -- "$2" "$log" || true) == "$1" ]] || fail "expected $1 of '$2' in: $(<"$log")"
}
