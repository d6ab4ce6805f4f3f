#!/usr/bin/env bash
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/../redis/local_server.sh"
source "$(dirname "$0")/common.sh"

unset BLOOMLINE_REDIS BLOOMLINE_SECRET
refuses '--redis is required' bloomline redis inspect users
said "bloomline redis inspect --help"
refuses SUBCOMMAND bloomline redis

start_redis "$work" --requirepass 'a password'
trap 'kill -KILL "$redis_pid" ${second_pid-} 2>/dev/null || true; rm -rf "$work"' EXIT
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
refuses 'give --column' bloomline redis rebuild users -- sed 's/$/,x/' others
{ cat others && printf 'caf\xE9\n'; } >late
refuses 'line 20001' bloomline redis add users late
exits 0 bloomline redis query users -v others
refuses UTF-16 bloomline redis rebuild users -- printf 'a\0\n\0'
refuses 'is 20,001, but cat printed only 20,000' \
  bloomline redis rebuild users --min-keys 20001 -- cat others
refuses 'cut short' bloomline redis rebuild users -- seq -f '# comment %g' 15000
refuses 'cut short' bloomline redis rebuild users -- seq -f '%g.example #ads' 7000
refuses 'printed only 0' bloomline redis rebuild users --min-keys 50 -- seq -f '# comment %g' 60
prints '' bloomline redis add users <<<'iPhone 15'
prints 'iPhone 15' bloomline redis query users <<<'iPhone 15'
prints '1 #ads' bloomline redis query users <<<'1 #ads'
reports '.rebuilding == false' bloomline redis inspect users
exits 1 bloomline redis query users -v keys

# Nor does a signal, even if the source then exits with 0. Ctrl-C goes to the
# whole process group, which a minus sign stands for.
has_ended() { ! grep -qs '^State:.[^Z]' "/proc/$1/status"; }
for target in INT:- TERM: KILL:-; do
  signal=${target%:*}
  rm -f source
  setsid env --default-signal=INT bloomline redis rebuild users -- \
    bash -c 'trap "exit 0" INT TERM; cat others; echo $$ >source; while :; do sleep 0.05; done' 2>err &
  eventually test -s source
  kill -s "$signal" -- "${target#*:}$!"
  code=0
  wait $! || code=$?
  [[ $(kill -l "$code") == "$signal" ]] || fail "SIG$signal gave $code"
  eventually has_ended "$(<source)"
  if [[ $signal == KILL ]]; then
    reports '.rebuilding' bloomline redis inspect users
    prints '' bloomline redis abort users
  else
    said 'the rebuild was aborted'
  fi
  reports '.rebuilding == false' bloomline redis inspect users
  exits 1 bloomline redis query users -v keys
done

# The source gets no secret, but the rest of the environment and descriptors.
echo "$BLOOMLINE_SECRET" >secret
prints '' env BLOOMLINE_TOKENS=token BLOOMLINE_ADMIN_TOKENS=token BLOOMLINE_SECRETS=kept \
  bloomline redis rebuild users -- sh -c 'env >seen; cat' <keys
prints $'BLOOMLINE_REDIS\nBLOOMLINE_SECRETS' \
  sh -c 'grep -Eo "^BLOOMLINE_(ADMIN|REDIS|SECRET|TOKENS)[A-Z_]*" seen | sort'
prints '' bloomline redis rebuild users --secret-file /dev/stdin --redis-password-file /dev/fd/7 -- \
  sh -c 'cat - /dev/fd/7 /dev/fd/8 >seen 2>/dev/null; cat /dev/fd/9' <secret 7<password 8<&7 9<keys
prints '' cat seen

# The source runs inside the rebuild, so an add that it misses is kept.
reports '.keys_read == 20000 and .capacity == 50000 and .target_rate == 0.001' \
  sh -c 'bloomline redis rebuild users -n 50k "$@" -- \
    sh -c "cat others; echo late |
      bloomline redis add users --secret-file secret --redis-password-file password"' -
prints late bloomline redis query users <<<late
exits 1 bloomline redis query users -v others
reports '.keys_absent > 19950' bloomline redis query users keys -v

exits 0 bloomline redis rebuild small -n 100 --trust replicas -- cat keys
said saturated
prints '' bloomline redis reset small
exits 0 bloomline redis inspect small
said 'no trusted replica'
exits 1 bloomline redis query small keys
prints $'small\nusers' bloomline redis list
prints '' bloomline redis drop small --strict
refuses 'no such filter' bloomline redis drop small

prints '' bloomline redis rebuild shrunk -n 20k --min-keys 20k --strict -- cat keys
refuses 'give the fewest keys to accept (--min-keys' bloomline redis rebuild shrunk -- head -10 keys
refuses 'under half' bloomline redis rebuild shrunk -- head -9500 keys
refuses 'key count is about 9' bloomline redis rebuild shrunk --min-keys 1 --strict -- head -9500 keys
exits 1 bloomline redis query shrunk -v keys
reports '.warnings[0] | test("about (19|20)[0-9]{3} keys to about 10,")' \
  sh -c 'bloomline redis rebuild shrunk --min-keys 10 "$@" -- head -10 keys' -

# Without its manifest, a filter is neither created anew nor rebuilt with few keys.
REDISCLI_AUTH='a password' redis-cli -p "${BLOOMLINE_REDIS#*:}" del bloomline:shrunk:manifest >/dev/null
refuses 'lost its manifest' bloomline redis create shrunk -n 20k
refuses 'half of the capacity' bloomline redis rebuild shrunk -n 20k -- head -10 keys
refuses '20,000 of 20,000 answers were unknown' bloomline redis query shrunk keys
prints '' bloomline redis rebuild shrunk -- cat keys

echo 'some other long secret' >wrong
refuses --force bloomline redis drop shrunk --secret-file wrong
exits 1 bloomline redis query shrunk -v keys
exits 0 bloomline redis drop shrunk --secret-file wrong --force
said 'warning: shrunk: the dropped filter was made with another secret'
prints users bloomline redis list

# A flag beats the environment, and neither server is sent the other's password.
first=$BLOOMLINE_REDIS first_pid=$redis_pid
mkdir second
start_redis second --requirepass 'the second password'
second=$BLOOMLINE_REDIS second_pid=$redis_pid
BLOOMLINE_REDIS=$first redis_pid=$first_pid
echo 'the second password' >second/password
flags=(--redis "$second" --redis-password-file second/password)
prints '' bloomline redis list "${flags[@]}"
prints '' bloomline redis create "${flags[@]}" users -n 20k
prints '' bloomline redis reset "${flags[@]}" users
prints '' bloomline redis rebuild "${flags[@]}" users -- cat keys
prints '' bloomline redis abort "${flags[@]}" users
prints '' bloomline redis add "${flags[@]}" users <<<second
prints second bloomline redis query "${flags[@]}" users <<<second
reports '.capacity == 20000' bloomline redis inspect "${flags[@]}" users
refuses 'names only other servers' bloomline redis drop users --redis "$second"
refuses 'names only other servers' bloomline redis drop users --redis "$second" --redis-user default
prints '' bloomline redis drop "${flags[@]}" users
prints '' bloomline redis list "${flags[@]}"
for flag in --redis --secret-file --redis-password-file; do
  refuses "$flag" bloomline redis drop users "$flag" ''
done
exits 1 bloomline redis query users --redis "$first" -v others
prints '' env REDISCLI_AUTH='a password' redis-cli -p "${first#*:}" acl log
prints '' env REDISCLI_AUTH='the second password' redis-cli -p "${second#*:}" acl log
kill "$second_pid"
unset second_pid

# A silent Redis costs one time-out, not one for each of these 20 batches.
kill -STOP "$redis_pid"
refuses '20,000 of 20,000 answers were unknown' timeout 10 bloomline redis query users keys
cmp out keys

# A query that goes on reading asks again.
coproc query { bloomline redis query users --redis-timeout-ms 200 2>query.err || true; }
# first_printed_is KEY: of the absent key 1, and the present key 20001.
first_printed_is() {
  local first
  printf '1\n20001\n' >&"${query[1]}"
  read -r first <&"${query[0]}"
  [[ $first == 20001 ]] || read -r _ <&"${query[0]}"
  [[ $first == "$1" ]]
}
first_printed_is 1
kill -CONT "$redis_pid"
eventually first_printed_is 20001
input=${query[1]}
exec {input}>&-

# With Redis down, no line is dropped and the exit code says so.
kill "$redis_pid"
wait "$redis_pid"
refuses '20,000 of 20,000 answers were unknown' bloomline redis query users keys
cmp out keys
refuses "$BLOOMLINE_REDIS" bloomline redis add users keys
