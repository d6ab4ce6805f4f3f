#!/usr/bin/env bash
# A build without RocksDB and Redis says what it lacks, and does the rest.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

refuses librocksdb-dev bloomline inspect .
refuses librocksdb-dev bloomline dedupe keys
said --approximate
refuses libhiredis-dev bloomline redis query users
prints $'b\na' bloomline dedupe --approximate <<<$'b\na\nb\na'
