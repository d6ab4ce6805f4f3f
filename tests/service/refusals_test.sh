#!/usr/bin/env bash
source "$(dirname "$0")/common.sh"

export BLOOMLINE_TOKENS=$token
unset BLOOMLINE_ADMIN_TOKENS
admin=an-admin-token-of-the-tests
printf '\xef\xbb\xbf%s\r\n%s\r\n' "$admin" another-admin-token >admins
serve
without_admins=$url
serve --admin-token-file admins --max-batch-keys 3 --max-body-bytes 1KiB --max-bytes 1MB

url=$without_admins refuses 403 --admin-token-file PUT f '{"capacity": 10}'
refuses 403 admin PUT f '{"capacity": 10}'
token=$admin call 201 PUT f '{"capacity": 10}'
for route in 'DELETE f' 'POST f/reset' 'POST f/rebuilds' 'POST f/rebuilds/0/add' \
  'POST f/rebuilds/0/commit' 'DELETE f/rebuilds/0' 'DELETE f/rebuilds' 'GET /v1/filters'; do
  call 403 "${route% *}" "${route#* }"
  url=$without_admins call 403 "${route% *}" "${route#* }"
done
url=$without_admins answers f '["a"]' '["absent"]'
for route in 'POST f/add' 'POST f/query' 'GET f' 'GET /metrics'; do
  token='' refuses 401 Bearer "${route% *}" "${route#* }"
  token=${admin}x refuses 401 'not accepted' "${route% *}" "${route#* }"
done
grep -q '^WWW-Authenticate: Bearer' headers
token='' call 200 GET /readyz

token=$admin
refuses 404 route GET /v1/filters/
refuses 404 route POST f/add/more
refuses 405 POST GET f/add
grep -q '^Allow: POST' headers
for name in 'a:b' '{a}' '*' 'f%00' 'f%2Fadd' ..; do
  refuses 400 "name must have" GET "$name"
done
refuses 400 'hex digits' POST f/rebuilds/x/commit

refuses 400 'query string' POST 'f/add?key_format=hex' '{"keys": ["61"]}'
refuses 400 'list of strings' POST f/add
refuses 400 'JSON, at byte' POST f/add '{"keys": ["a"'
refuses 400 'JSON, at byte' POST f/add $'{"keys": ["\xff"]}'
printf '{"keys": ["a"]}\0{"keys": ["b"]}' >two
refuses 400 JSON POST f/add @two
refuses 400 object POST f/add '["a"]'
refuses 400 object POST f/add '["refused before its end",'
refuses 400 'keys[1] is not a string' POST f/add '{"keys": ["a", 7]}'
refuses 400 twice POST f/add '{"keys": ["a"], "keys": ["b"]}'
refuses 400 'no field "key"' POST f/add '{"key": "a"}'
refuses 400 nested POST f/add '{"keys": [[[[[[[['
refuses 400 'keys[0] is not pairs' POST f/add '{"keys": ["abc"], "key_format": "hex"}'
refuses 400 'text or hex' POST f/add '{"keys": [], "key_format": 1}'
refuses 413 'limit is 3' POST f/add '{"keys": ["a", "b", "c", "d"]}'
jq -n '{keys: ["a" * 2000]}' >large
refuses 413 '1024 bytes' POST f/add @large
refuses 413 '1024 bytes' POST f/add @large -H 'Transfer-Encoding: chunked'
refuses 413 '1024 bytes' POST f/add @large -H 'Expect: 100-continue'
answers f '["a", "b"]' '["absent", "absent"]'

refuses 400 capacity PUT g
for capacity in 0 -1 1.5 '"10"' 1e30; do
  refuses 400 capacity PUT g "{\"capacity\": $capacity}"
done
refuses 400 'too large' PUT g '{"capacity": 1e999}'
for rate in 0 1 null; do
  refuses 400 'between 1e-9 and 0.9' PUT g "{\"capacity\": 10, \"rate\": $rate}"
done
refuses 400 'primary or replicas' PUT g '{"capacity": 10, "trust": "all"}'
refuses 400 'memory limit' PUT g '{"capacity": 10000000}'
call 404 GET g

# A client that sends all of its body before it reads still learns the cause.
serve --host 127.0.0.1
address=${url#http://}
exec 3<>"/dev/tcp/${address/://}"
printf 'POST /v1/filters/f/add HTTP/1.1\r\nHost: test\r\nAuthorization: Bearer %s\r\n' "$BLOOMLINE_TOKENS" >&3
printf 'Content-Length: 30000000\r\n\r\n' >&3
head -c 30000000 /dev/zero >&3
read -r line <&3
[[ $line == *' 413 '* ]]
