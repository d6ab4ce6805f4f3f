#!/usr/bin/env bash
# A project that gets Bloomline by FetchContent gets the core, and nothing else.
# Usage: fetched_test.sh SOURCE_FOLDER
# shellcheck source=tests/packaging/common.sh
source "$(dirname "$0")/common.sh"
unset CFLAGS CXXFLAGS LDFLAGS CMAKE_BUILD_TYPE "${!GIT_@}"

# A repository of the files as they are now, committed or not.
git init --quiet --initial-branch=main origin
tar -c -C "$1" --exclude=capi/rust CMakeLists.txt LICENSE capi cmake include integration lib tests |
  tar -x -C origin
git -C origin add .
git -C origin -c user.name=test -c user.email=test@invalid -c commit.gpgsign=false \
  commit --quiet --message=Snapshot

cmake -S fetched -B build -DURL="file://$work/origin" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
cmake --build build
build/block_c
build/block_cc

# require_none WHAT COMMAND...: the command must find nothing.
require_none() { ! "${@:2}" || fail "the project got $1 of ours"; }

commands=build/compile_commands.json
require_none "tests or tools" grep -E 'bloomline-src/(tests|integration)' "$commands"
require_none flags grep -E '"command": .* -[DOWfm].*/block\.cc?"' "$commands"
require_none "a build type" grep '^CMAKE_BUILD_TYPE:STRING=.' build/CMakeCache.txt
require_none tests grep 'Test *#' <(ctest --test-dir build --show-only)
require_none "installed files" grep Installing <(cmake --install build --prefix "$work/prefix")

# A project that uses only blocks never links the filters that change, and need
# not compile them.
require_none "unused filters" grep changing <(nm --demangle build/block_cc)
cmake -S fetched -B build -DBLOOMLINE_WITH_CHANGING_FILTERS=OFF
cmake --build build
build/block_c
build/block_cc
require_none "unwanted sources" grep -E 'lib/changing|c_filter' "$commands"
