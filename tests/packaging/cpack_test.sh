#!/usr/bin/env bash
# Packs a build, and uses what the tarball and the .deb hold.
# Usage: cpack_test.sh BUILD_FOLDER LIBDIR
# shellcheck source=tests/packaging/common.sh
source "$(dirname "$0")/common.sh"

cpack --config "$1/CPackConfig.cmake" -B "$work/packages"

mkdir tarball
tar -xzf packages/bloomline-*.tar.gz -C tarball --strip-components=1
compile_and_run "$work/tarball/$2" block.c bloomline

[[ -e /etc/debian_version ]] || exit 0
dpkg-deb --extract packages/bloomline_*.deb deb
diff <(cd tarball && find . | sort) <(cd deb/usr && find . | sort)
compile_and_run "$work/deb/usr/$2" block.c bloomline
depends=$(dpkg-deb --field packages/bloomline_*.deb Depends)
[[ $depends == *libstdc++6* ]] || fail "the .deb depends only on: $depends"
