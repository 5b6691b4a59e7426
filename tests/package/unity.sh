#!/bin/sh
# Usage: STRICT=... CGLM_FLAGS=... unity.sh DIST CORE_UNIT
# The two files must leave a unity build its names, its macros and its floating-point settings.
set -eu
dist=$1 unit=$2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
fail() { echo "unity build: $*" >&2; exit 1; }

# The worst neighbour has cglm and every private name of Shove's: it is Shove's own source. The
# public names of the two files are changed, so that only private ones can clash.
for file in shove.h shove.c; do
    sed 's/shove_/other_/g; s/SHOVE_/OTHER_/g' "$dist/$file" >"$scratch/$file"
done
for compiler in gcc clang; do
    for order in "$scratch/shove.c $unit" "$unit $scratch/shove.c"; do
        printf '#include "%s"\n' $order |
            $compiler $STRICT -Iinclude -Isrc $CGLM_FLAGS -fsyntax-only -x c -
    done
done

leaked=$(sed -n 's/^ *# *define \([A-Za-z0-9_]*\).*/\1/p' "$dist/shove.c" | grep -vE '^(shv_|SHOVE_)' || true)
[ -z "$leaked" ] || fail "macros without a prefix:" $leaked

cat >"$scratch/game.c" <<'END'
#include <cglm/cglm.h>
typedef struct Vec3 { double x; } Vec3, Body;
#define TRY 1
#define near 2
#include "shove.c"
_Static_assert(TRY == 1 && near == 2, "the game keeps its macros");
#include "tests/package/game.c"
END
rm "$scratch"/shove.?
for compiler in gcc tcc; do
    $compiler -I"$dist" -I. $CGLM_FLAGS "$scratch/game.c" -lm -o "$scratch/game"
    case "$compiler $(uname -m)" in
    "tcc x86_64") want="tcc on x86-64 miscompiles*" ;; # and Shove must say so
    *) want="landed at 84" ;;
    esac
    said=$("$scratch/game" || echo " (failed)")
    case $said in $want) ;; *) fail "under $compiler the game printed: $said" ;; esac
done

# Code that follows Shove is compiled as the game asked: here, with a fused multiply-add.
cat >"$scratch/after.c" <<'END'
#define SHOVE_API static inline
#include "shove.c"
float game_sum(float a, float b, float c) { return a * b + c; }
END
for compiler in gcc clang; do
    [ "$(uname -m)" = x86_64 ] || break
    $compiler -w -O2 -mfma -I"$dist" -S "$scratch/after.c" -o - | grep -q vfmadd ||
        fail "$compiler kept Shove's floating-point settings for the game's code"
done
echo "The two files keep to themselves in a unity build."
