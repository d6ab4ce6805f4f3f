#!/usr/bin/env bash
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/../redis/local_server.sh"
source "$(dirname "$0")/common.sh"

unset BLOOMLINE_REDIS BLOOMLINE_SECRET
refuses '--redis is required' bloomline redis inspect users
said "bloomline redis inspect --help"
refuses SUBCOMMAND bloomline redis

start_redis "$work" --requirepass 'a password'
trap 'kill "$redis_pid" 2>/dev/null || true; rm -rf "$work"' EXIT
refuses BLOOMLINE_SECRET bloomline redis inspect users
export BLOOMLINE_SECRET='the secret of the tests'
refuses NOAUTH bloomline redis inspect users
printf '\xef\xbb\xbfa password\r\n' >password
refuses 'no such filter' bloomline redis inspect users --redis-password-file password
refuses 'not as an argument' bloomline redis inspect users --redis-password=hunter2
if grep hunter2 err; then fail 'a password is in a message'; fi
export BLOOMLINE_REDIS_PASSWORD='a password'

refuses "name must have" bloomline redis create 'a:b' -n 10
refuses --max-bytes bloomline redis create users -n 100G
prints '' bloomline redis create users -n 20k -r 0.1%
refuses exists bloomline redis create users -n 20k
reports '.keys_read == 20000' bloomline redis add users keys
prints "$(<keys)" bloomline redis query users keys
exits 1 bloomline redis query users -v keys
reports '.keys_maybe < 20040 and .keys_unknown == 0' bloomline redis query users others keys
prints 31 bloomline redis query users --key-format hex <<<31
reports '.capacity == 20000 and .target_rate == 0.001 and (.estimated_keys - 20000 | fabs) < 400
  and .trust == "primary" and .unknown_shards == 0' bloomline redis inspect users

# A source that fails, or is cut short, changes nothing.
refuses 'needs a command' bloomline redis rebuild users <others
refuses 'cannot run' bloomline redis rebuild users -- ./missing
refuses 'exited with 3' bloomline redis rebuild users -- sh -c 'head others; exit 3'
refuses 'no keys' bloomline redis rebuild users -- true
refuses UTF-16 bloomline redis rebuild users -- printf '\xff\xfea\0\n\0'
reports '.rebuilding == false' bloomline redis inspect users
exits 1 bloomline redis query users -v keys

# The source runs inside the rebuild, so an add that it misses is kept.
reports '.keys_read == 20000 and .capacity == 50000 and .target_rate == 0.001' \
  sh -c 'bloomline redis rebuild users -n 50k "$@" -- \
    sh -c "cat others; echo late | bloomline redis add users"' -
prints late bloomline redis query users <<<late
exits 1 bloomline redis query users -v others
reports '.keys_absent > 19950' bloomline redis query users keys -v

exits 0 bloomline redis rebuild small -n 100 --trust replicas -- cat keys
said saturated
prints '' bloomline redis reset small
exits 0 bloomline redis inspect small
said 'no trusted replica'
exits 1 bloomline redis query small keys
prints '' bloomline redis drop small
refuses 'no such filter' bloomline redis drop small

# With Redis down, no line is dropped and the exit code says so.
kill "$redis_pid"
wait "$redis_pid"
refuses '20,000 of 20,000 answers were unknown' bloomline redis query users keys
cmp out keys
refuses "$BLOOMLINE_REDIS" bloomline redis add users keys
