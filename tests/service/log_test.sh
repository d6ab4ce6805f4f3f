#!/usr/bin/env bash
source "$(dirname "$0")/common.sh"

serve --max-connections 10
call 201 PUT f '{"capacity": 10}'
answers f '["private"]' '["absent"]'
logs 1 .

# Each refusal is counted, and each kind is logged once.
for _ in 1 2 3; do
  token=a-private-token-that-is-wrong call 401 POST f/add '{"keys": ["private"]}'
  refuses 400 private POST f/add '{"private": true}'
  call 404 GET /private
  call 404 GET private
done
logs 1 'refused 127.0.0.1:[0-9]* on route add: 401 unauthorized$'
logs 1 'on route add: 400 invalid_argument$'
logs 5 .
counts 'bloomline_refusals_total{reason="unauthorized"} 3'
counts 'bloomline_redis_failures_total{reason="unavailable"} 0'

# So is an outage, though its queries give 200.
kill -STOP "$redis_pid"
for _ in 1 2; do answers f '["private"]' '["unknown"]'; done
kill -CONT "$redis_pid"
logs 1 'a call to Redis failed: unavailable: .*127.0.0.1'
counts 'bloomline_redis_failures_total{reason="unavailable"} 2'
until grep -q 'Redis answers again' "$log"; do
  call 200 GET /readyz
  sleep 0.2
done
call 200 GET /readyz
logs 7 .
logs 0 "private\|$token"

# Every reset, commit and drop is logged, however soon after the last.
for _ in 1 2; do
  call 201 PUT g '{"capacity": 10}'
  call 204 POST g/reset
  call 201 POST g/rebuilds
  rebuild=g/rebuilds/$(jq -r .id out)
  call 400 POST "$rebuild/commit" '{"min_keys": 1}'
  call 204 POST "$rebuild/commit"
  call 204 DELETE g
done
for action in reset commit drop; do
  logs 2 "^bloomline-serve: $action of g by 127.0.0.1:[0-9]*: done$"
done
logs 2 'commit of g by .*: failed: .*below the minimum'

BLOOMLINE_SECRET='another secret of the tests' serve
refuses 502 secret POST f/add '{"keys": ["a"]}'
logs 1 'a call to Redis failed: misconfigured: .*another secret'
call 204 DELETE f '{"force": true}'
logs 1 'forced drop of f by .*: done; warning: .*another secret'

kill "$redis_pid"
wait "$redis_pid"
serve
call 503 GET /readyz
until grep -q 'a call to Redis failed' "$log"; do sleep 0.02; done
logs 1 'a call to Redis failed: unavailable'
