#!/bin/sh
# build_with_cccl.sh STAMP PROGRAM CUEMU ARGS...
# Builds a program that needs Thrust or libcu++. If cuemu finds neither, the program becomes a
# declared skip. STAMP is then not made, so the next build looks again.
stamp=$1
program=$2
shift 2
if why=$("$@" --print-cccl 2>&1); then
    "$@" && touch "$stamp"
else
    printf '#!/bin/sh\ncat >&2 <<"END"\nskipped: %s\nEND\nexit 77\n' "${why#cuemu: error: }" >"$program"
    chmod +x "$program"
fi
