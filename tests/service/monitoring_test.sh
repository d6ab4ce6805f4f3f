#!/usr/bin/env bash
source "$(dirname "$0")/common.sh"

has() { grep -Eqx -- "$1" out || fail "expected '$1' in: $(grep -v duration out)"; }

serve --host 127.0.0.1
call 201 PUT f '{"capacity": 1000, "trust": "replicas"}'
jq -n '{keys: [range(5000) | tostring]}' >batch.json
call 200 POST f/add '{"keys": ["a"]}'
answers f '["a", "b", "c"]' '["maybe", "absent", "absent"]'
call 200 POST f/add @batch.json
call 404 POST missing/query '{"keys": ["a"]}'
call 200 POST missing/add '{"keys": []}'
call 200 GET /metrics
"$PROMTOOL" check metrics <out
has 'bloomline_answers_total\{answer="absent",filter="f"\} 2'
has 'bloomline_answers_total\{answer="unknown",filter="f"\} 0'
has 'bloomline_added_keys_total\{filter="f"\} 5001'
has 'bloomline_http_requests_total\{route="query",status="404"\} 1'
has 'bloomline_http_request_duration_seconds_count\{route="add"\} 3'
has 'bloomline_filter_target_rate\{filter="f"\} 0.01'
has 'bloomline_filter_rate\{filter="f"\} 0.0[4-7].*'
has 'bloomline_filter_fill\{filter="f"\} 0.6.*'
if grep -q missing out; then fail "a name that is no filter's has metrics"; fi

"$PROMTOOL" check rules "$2/alerts.yaml"
grep -o 'bloomline_[a-z_]*' "$2/alerts.yaml" | while read -r name; do has "$name\{.*"; done
cp "$2/alerts.yaml" "$here/alerts_test.yaml" .
"$PROMTOOL" test rules alerts_test.yaml

# A filter that vanishes while in use is down, but one that is dropped is gone.
call 201 PUT scraped '{"capacity": 10}'
call 200 GET /metrics
for name in dropped vanished; do
  call 201 PUT $name '{"capacity": 10}'
  answers $name '["a"]' '["absent"]'
done
call 204 DELETE dropped
redis-cli -u "redis://$BLOOMLINE_REDIS" del bloomline:{vanished,scraped}:manifest
call 200 GET /metrics
has 'bloomline_filter_up\{filter="vanished"\} 0'
has 'bloomline_filter_up\{filter="scraped"\} 0'
if grep -q dropped out; then fail "a dropped filter has metrics"; fi

kill "$redis_pid"
wait "$redis_pid"
answers f '["a"]' '["unknown"]'
call 200 GET /metrics
has 'bloomline_answers_total\{answer="unknown",filter="f"\} 1'
has 'bloomline_filter_up\{filter="f"\} 0'
