# shellcheck shell=bash
# Moves to a temporary folder outside the checkout, with a copy of the consumers.
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -R "$(dirname "${BASH_SOURCE[0]}")"/. "$work"
cd "$work"

fail() {
  echo "$*" >&2
  exit 1
}

# compile_and_run PREFIX_LIBDIR SOURCE MODULE [FLAG...]: builds by pkg-config.
compile_and_run() {
  local compiler=$CC flags
  [[ $2 == *.cc ]] && compiler=$CXX
  read -ra flags <<<"$(PKG_CONFIG_PATH=$1/pkgconfig pkg-config --cflags --libs "$3") ${LDFLAGS:-}"
  "$compiler" "$2" "${@:4}" "${flags[@]}" -o program
  LD_LIBRARY_PATH=$1 ./program || fail "$2 failed with $3"
}
