#!/usr/bin/env bash
# Usage: c_library_test.sh C_CLIENT LIBRARY HEADER
set -euo pipefail
source "$(dirname "$0")/local_server.sh"

work=$(mktemp -d)
start_redis "$work"
trap 'kill "$redis_pid"; rm -rf "$work"' EXIT

BLOOMLINE_SECRET='the secret of the tests' "$1" "$BLOOMLINE_REDIS"

# It exports what its header declares, under a version, and nothing else.
diff <(grep -o 'bloomline_redis_[a-z_]*(' "$3" | sed 's/($/@@BLOOMLINE_REDIS_/' | sort -u) \
  <(nm -D --defined-only "$2" | awk '$2 != "A" { print $3 }' | sed 's/[0-9.]*$//' | sort)
