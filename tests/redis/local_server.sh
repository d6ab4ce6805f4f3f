# shellcheck shell=bash
# start_redis FOLDER [REDIS_ARGUMENT...]: runs a server on a free loopback port,
# and sets redis_pid and BLOOMLINE_REDIS. The caller ends it.
start_redis() {
  local port
  for _ in {1..20}; do
    port=$((10000 + RANDOM % 20000))
    : >"$1/redis.log"
    "${BLOOMLINE_TEST_REDIS_SERVER:-redis-server}" --bind 127.0.0.1 --port "$port" --save '' \
      --dir "$1" --logfile redis.log "${@:2}" &
    redis_pid=$!
    # Its own log says that the port is its own.
    while kill -0 "$redis_pid" 2>/dev/null; do
      if grep -q 'Ready to accept' "$1/redis.log"; then
        export BLOOMLINE_REDIS=127.0.0.1:$port
        return
      fi
      sleep 0.02
    done
  done
  cat "$1/redis.log" >&2
  return 1
}
