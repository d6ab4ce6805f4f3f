#!/usr/bin/env bash
source "$(dirname "$0")/common.sh"

serve --host 127.0.0.1
other=$url
serve --host 127.0.0.1
one=$url
call 200 GET /healthz
call 200 GET /readyz

refuses 404 'no such filter' POST users/query '{"keys": ["a"]}'
call 201 PUT users '{"capacity": 1e4, "rate": 0.001}'
refuses 409 exists PUT users '{"capacity": 5}'
call 200 POST users/add '{"keys": ["ann", "", "é\u0000\n"]}'
shows '.added == 3'
call 200 POST users/add '{"keys": ["00FF"], "key_format": "hex"}'
url=$other answers users '["ann", "bob", "", "\u00e9\u0000\n", "é"]' \
  '["maybe", "absent", "maybe", "maybe", "absent"]'
call 200 POST users/query $'\xef\xbb\xbf{"keys": ["616e6e", "00ff", "00"],\r\n"key_format": "hex"}\r\n'
shows '.answers == ["maybe", "maybe", "absent"]'
answers users '[]' '[]'
call 200 GET users
shows '.capacity == 10000 and .target_rate == 0.001 and .estimated_keys == 4'

# Any copy can take any step of a rebuild.
refuses 400 'after it has begun' POST users/rebuilds '{"keys": ["too early"]}'
call 201 POST users/rebuilds
first=users/rebuilds/$(jq -r .id out)
call 201 POST users/rebuilds '{"capacity": 50000}'
rebuild=users/rebuilds/$(jq -r .id out)
grep -qF "Location: /v1/filters/$rebuild" headers
refuses 409 'later one' POST "$first/add" '{"keys": ["a"]}'
url=$other call 200 POST users/add '{"keys": ["meanwhile"]}'
jq -n '{keys: [range(10000) | tostring]}' >batch.json
url=$other call 200 POST "$rebuild/add" @batch.json
url=$one call 200 POST "$rebuild/add" '{"keys": ["bob"]}'
answers users '["ann", "bob"]' '["maybe", "absent"]'
refuses 400 'takes no keys' POST "$rebuild/commit" '{"keys": ["too late"]}'
call 204 POST "$rebuild/commit" '{"min_keys": 9500}'
if grep -i warning headers; then fail 'a larger filter brought a warning'; fi
call 204 POST "$rebuild/commit"
call 409 POST "$rebuild/add" '{"keys": ["too late"]}'
call 409 DELETE "$rebuild"
url=$other answers users '["ann", "bob", "meanwhile"]' '["absent", "maybe", "maybe"]'
call 200 POST users/query @batch.json
shows '.answers | length == 10000 and all(. == "maybe")'

call 201 POST users/rebuilds '{"rate": 0.1}'
call 204 DELETE "users/rebuilds/$(jq -r .id out)"
call 200 GET users
shows '.capacity == 50000 and .target_rate == 0.001 and .rebuilding == false'

# A commit with no batch is refused, unless its minimum allows that.
call 201 POST users/rebuilds
rebuild=users/rebuilds/$(jq -r .id out)
refuses 400 'about 0 keys, under half' POST "$rebuild/commit"
refuses 400 min_keys POST "$rebuild/commit" '{}'
refuses 400 'about 0, below the minimum of 5000' POST "$rebuild/commit" '{"min_keys": 5e3}'
for wrong in -1 0.5 '"many"' null; do
  refuses 400 'whole number' POST "$rebuild/commit" "{\"min_keys\": $wrong}"
done
answers users '["bob"]' '["maybe"]'
call 204 POST "$rebuild/commit" '{"min_keys": 0}'
grep -Eq '^Bloomline-Warning: .* about (9[0-9]{3}|10[0-9]{3}) keys to about 0,' headers
logs 1 'commit of users by .*: done; warning: .* to about 0,'

call 201 POST users/rebuilds
call 204 DELETE users/rebuilds
call 200 GET users
shows '.rebuilding == false'

call 200 POST users/add '{"keys": ["bob"]}'
call 204 POST users/reset
answers users '["bob"]' '["absent"]'
url=$other call 201 PUT sites '{"capacity": 10}'
call 200 GET /v1/filters
shows '.filters == ["sites", "users"]'
refuses 400 'no query string' GET '/v1/filters?prefix=u'
call 204 DELETE users
refuses 404 'no such filter' GET users

BLOOMLINE_SECRET='some other long secret' serve
call 502 GET sites
refuses 502 '"force": true' DELETE sites
call 502 DELETE sites '{"force": false}'
refuses 400 'true or false' DELETE sites '{"force": "no"}'
url=$one call 200 GET sites
call 204 DELETE sites '{"force": true}'
grep -q '^Bloomline-Warning: .*another secret' headers
url=$one
call 200 GET /v1/filters
shows '.filters == []'

# Each route is in the OpenAPI file, whose operations are named as the metrics'.
call 200 GET /metrics
call 200 GET /metrics
diff <(grep -o 'route="[a-z_]*"' out | cut -d '"' -f 2 | sort -u) \
  <(sed -n 's/.*operationId: //p' "$2/openapi.yaml" | sort)

call 201 PUT users '{"capacity": 10}'
kill "$redis_pid"
wait "$redis_pid"
answers users '["a"]' '["unknown"]'
shows '.cause | contains("127.0.0.1")'
refuses 503 127.0.0.1 POST users/add '{"keys": ["a"]}'
call 503 GET /readyz
call 200 GET /healthz
