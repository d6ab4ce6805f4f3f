#!/usr/bin/env bash
# Starting, TLS and stopping.
source "$(dirname "$0")/common.sh"

will_not_start() {
  local code=0
  timeout 20 "$program" "${@:2}" 2>err || code=$?
  if ((code != 2)) || ! grep -qF -- "$1" err; then fail "expected '$1', not $code: $(<err)"; fi
}

BLOOMLINE_ADMIN_TOKENS='' will_not_start --token-file --port 0
BLOOMLINE_TOKENS=short will_not_start '16 characters' --port 0
BLOOMLINE_TOKENS="$token of-the-billing-service" will_not_start 'one token' --port 0
BLOOMLINE_TOKENS="#$token" will_not_start 'no comment' --port 0
will_not_start --admin-token-file --admin-token-file '' --port 0
will_not_start --token-file --token-file '' --port 0
BLOOMLINE_SECRET='' will_not_start BLOOMLINE_SECRET --port 0
will_not_start 'in the clear' --port 0 --host 0.0.0.0
will_not_start --tls-key-file --port 0 --tls-cert-file node.crt
will_not_start 'memory must be at least' --port 0 --max-body-memory 8MiB
will_not_start 'in use' --port "${BLOOMLINE_REDIS#*:}"

"$here/../redis/make_certificates" .
will_not_start 'its key' --port 0 --tls-cert-file node.crt --tls-key-file stranger.key
serve --tls-cert-file node.crt --tls-key-file node.key
[[ $url == https://127.0.0.1:* ]]
call 201 PUT f '{"capacity": 10}' --cacert ca.crt
kill -INT "$serve_pid"
wait "$serve_pid"

# A request that has begun is finished.
serve --max-connections 10
address=${url#http://}
exec 3<>"/dev/tcp/${address/://}"
body='{"keys": ["last"]}'
printf 'POST /v1/filters/f/add HTTP/1.1\r\nHost: test\r\nAuthorization: Bearer %s\r\n' "$token" >&3
printf 'Expect: 100-continue\r\nContent-Length: %s\r\n\r\n' ${#body} >&3
read -r line <&3
[[ $line == *' 100 '* ]]
kill "$serve_pid"
while curl -s --noproxy '*' "$url/healthz" >/dev/null; do sleep 0.02; done
printf %s "$body" >&3
grep -q '"added":1' <&3
wait "$serve_pid"
[[ $(<"$log") == "bloomline-serve: listening on $url" ]]

serve
answers f '["last"]' '["maybe"]'

# Flags beat the environment, whose password is for another server.
echo "$BLOOMLINE_SECRET" >secret
echo a-token-from-a-file >tokens
echo an-admin-token-from-a-file >admins
flags=(--redis "$BLOOMLINE_REDIS" --secret-file secret --token-file tokens --admin-token-file admins)
BLOOMLINE_TOKENS=$token BLOOMLINE_REDIS=not-an-address BLOOMLINE_REDIS_PASSWORD=theirs \
  BLOOMLINE_SECRET='some other long secret' serve "${flags[@]}"
token=a-token-from-a-file answers f '["last"]' '["maybe"]'
call 401 GET f

# The trial's own suggestions work, and it leaves nothing behind.
mkdir temp
TMPDIR=$work/temp "$2/../trial" "$program" --port 0 >suggested &
trial_pid=$!
until grep -qs query suggested; do kill -0 "$trial_pid" && sleep 0.05; done
grep curl suggested | no_proxy='*' sh 2>/dev/null | grep -F '["maybe","absent"]' >/dev/null
kill "$trial_pid"
wait "$trial_pid" || true
rmdir temp
