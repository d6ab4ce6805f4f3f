#!/usr/bin/env bash
# The shared library has a SONAME, needs only the C and C++ runtimes, and exports
# what its headers declare, versioned, and no more. The static one has those
# calls too.
# Usage: library_test.sh SHARED STATIC INCLUDE_FOLDER
set -euo pipefail

declared() { grep -ohE '\bbloomline_[a-z0-9_]+\(' "$1"/bloomline/{bloomline,filter_origin}.h | tr -d '(' | sort -u; }

# An unversioned symbol keeps its whole line, and so differs.
exported() {
  nm --dynamic --defined-only "$1" | grep -v ' A BLOOMLINE_' |
    sed -E 's/^[0-9a-f]+ T ([^@]+)@@BLOOMLINE_[0-9.]+$/\1/' | sort
}

archived() { nm --defined-only "$1" | awk '$2 == "T" && $3 ~ /^bloomline_/ { print $3 }' | sort; }

entries() { objdump --private-headers "$1" | awk -v tag="$2" '$1 == tag { print $2 }'; }

diff <(declared "$3") <(exported "$1")
diff <(declared "$3") <(archived "$2")
diff <(echo libbloomline.so.1) <(entries "$1" SONAME)
runtimes='^(ld-linux.*|lib(c|m|pthread|gcc_s|stdc\+\+|c\+\+|c\+\+abi|unwind|[a-z]+san))\.so'
diff /dev/null <(entries "$1" NEEDED | grep -Ev "$runtimes")
