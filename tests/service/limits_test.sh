#!/usr/bin/env bash
# Slow clients, and too many of them.
source "$(dirname "$0")/common.sh"
trap '' PIPE

# Sets fd to a new connection.
connect() {
  local address=${url#http://}
  exec {fd}<>"/dev/tcp/${address/://}"
  opened+=("$fd")
}

# Otherwise the next copy of the service would inherit them.
disconnect_all() {
  for fd in "${opened[@]}"; do exec {fd}>&-; done
  opened=()
}

# begin_add LENGTH: sends the headers on a new connection, and returns once the
# service has accepted them.
begin_add() {
  connect
  printf 'POST /v1/filters/f/add HTTP/1.1\r\nHost: test\r\nAuthorization: Bearer %s\r\n' "$token" >&"$fd"
  printf 'Expect: 100-continue\r\nContent-Length: %s\r\n\r\n' "$1" >&"$fd"
  replies 100
}

# replies STATUS: reads the headers of a response from fd.
replies() {
  local line
  read -r -t 20 line <&"$fd"
  [[ $line == *" $1 "* ]] || fail "expected $1, not: $line"
  until [[ $line == $'\r' ]]; do read -r line <&"$fd"; done
}

asks_health() {
  printf 'HEAD /healthz HTTP/1.1\r\nHost: test\r\n\r\n' >&"$fd"
  replies 200
}

# Sends a byte every 0.1 s, until the service closes the connection.
is_cut_off() {
  for _ in {1..200}; do
    printf a 2>/dev/null 1>&"$fd" || return 0
    sleep 0.1
  done
  fail "a connection that trickles is still open"
}

serve --request-timeout-ms 500
call 201 PUT f '{"capacity": 10}'
connect
asks_health
idle=$fd
connect
is_cut_off # In the first line,
connect
printf 'GET /healthz HTTP/1.1\r\nHost: ' >&"$fd"
is_cut_off # in a header,
begin_add 1000
is_cut_off # or in the body.
fd=$idle
asks_health # The time between requests does not count,
is_cut_off  # but each has a deadline.
counts 'bloomline_refusals_total{reason="timed_out"} 4'
logs 1 'closed the connection of 127.0.0.1:.* --request-timeout-ms'

# Nor does the time that Redis takes.
serve --request-timeout-ms 300 --redis-timeout-ms 20000
redis-cli -u "redis://$BLOOMLINE_REDIS" client pause 700 >/dev/null
answers f '["a"]' '["absent"]'

# Idle connections give way, but a request in progress does not.
serve --max-connections 2
body='{"keys": ["kept"]}'
begin_add ${#body}
first=$fd
for _ in {1..100}; do connect; done
call 200 GET /healthz
answers f '["a"]' '["absent"]'
logs 1 'closed the connection of .* --max-connections'

# While all are busy, only monitoring is served.
begin_add ${#body}
refuses 503 --max-connections POST f/query '{"keys": ["a"]}'
shows '.code == "overloaded"'
grep -q '^Retry-After: ' headers
call 200 GET /healthz
call 200 GET /readyz
counts 'bloomline_refusals_total{reason="overloaded"} 1'
grep -q '^bloomline_refusals_total{reason="displaced"} [67][0-9]$' out
logs 1 'refused 127.0.0.1:.* on route query: 503 overloaded: .*--max-connections'
fd=$first
printf %s "$body" >&"$fd"
replies 200
until (answers f '["kept"]' '["maybe"]') 2>/dev/null; do sleep 0.02; done

# With too few files, it warns, and still accepts a health check.
disconnect_all
limited() { ulimit -n 128 && exec "$real_program" "$@"; }
real_program=$program
program=limited serve
logs 1 'warning: only 128 files may be open, and 1,000 connections can need'
for _ in {1..150}; do connect; done
call 200 GET /healthz '' --max-time 20
answers f '["kept"]' '["maybe"]'
disconnect_all
program=limited serve --max-connections 5
logs 0 warning

# There is room for one large body, and a stalled one takes it.
serve --max-body-bytes 1MiB --max-body-memory 16MiB --request-timeout-ms 8000
jq -n '{keys: [range(10000) | tostring + "x" * 90]}' >large
begin_add 1000000
head -c 900000 large >&"$fd"
until (call 503 POST f/query @large) 2>/dev/null; do sleep 0.02; done
shows '.code == "overloaded" and (.message | contains("--max-body-memory"))'
answers f '["kept"]' '["maybe"]'
call 200 POST f/query '{"keys": ["a"]}' -H 'Transfer-Encoding: chunked'
call 200 GET /healthz @large
call 503 POST f/query @large -H 'Transfer-Encoding: chunked'
disconnect_all
call 200 POST f/query @large -H 'Transfer-Encoding: chunked'

# With the defaults, stalled uploads fit in what the Kubernetes example asks for.
serve
uploads=()
for _ in {1..100}; do
  begin_add 4000000
  head -c 3900000 /dev/zero 2>/dev/null 1>&"$fd" &
  uploads+=($!)
done
wait "${uploads[@]}"
answers f '["kept"]' '["maybe"]'
disconnect_all

# So do whole ones, of one long key or of many.
jq -nc '{keys: ["x" * 4000000]}' >one
jq -nc '{keys: [range(10000) | tostring + "x" * 390]}' >many
for body in one many; do
  uploads=()
  for _ in {1..25}; do
    curl -s --noproxy '*' -o /dev/null -w '%{http_code}\n' -H "Authorization: Bearer $token" \
      --data-binary "@$body" "$url/v1/filters/f/query" >>statuses &
    uploads+=($!)
  done
  wait "${uploads[@]}"
done
grep -q 200 statuses
if grep -v '200\|503' statuses; then fail "a request was neither served nor refused"; fi
peak_kib=$(awk '/^VmHWM/ {print $2}' "/proc/$serve_pid/status")
((peak_kib < 256 * 1024)) || fail "it took $peak_kib KiB"
