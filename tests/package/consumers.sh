#!/bin/sh
# Usage: MAKE=... consumers.sh DIST ARCHIVE
# Builds and runs a game outside the checkout, in each way that docs/install.md gives.
set -eu
dist=$1 archive=$2 checkout=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
fail() { echo "$*" >&2; exit 1; }
quietly() { "$@" >"$scratch/log" 2>&1 || fail "$(cat "$scratch/log")"; }
prints() { [ "$("$1")" = "$2" ] || fail "$1 did not print: $2"; }
plays() { prints "$1" "landed at 84"; }

# cmake_game FOLDER OPTION...
cmake_game() {
    folder=$1
    shift
    quietly env -u CFLAGS cmake -S game -B "$folder" "$@"
    quietly env -u MAKEFLAGS cmake --build "$folder"
    plays "$folder/game"
}

prefix="$scratch/installed here"
quietly $MAKE install PREFIX="$prefix"
quietly $MAKE install PREFIX=/usr DESTDIR="$scratch/staged"
for pair in shove:shove shove-level:level; do
    sh tests/package/exports.sh "$prefix/lib/lib${pair%:*}.so" "$prefix/include/shove/${pair#*:}.h" >/dev/null
done
mkdir "$scratch/readme"
awk -v out="$scratch/readme" -f tests/package/blocks.awk README.md
cp -R tests/package "$scratch/game"
cd "$scratch"

mkdir -p two/shove
cp "$dist/shove.h" "$dist/shove.c" two/shove
cc -c two/shove/shove.c -o two/shove.o
cc -Itwo game/game.c two/shove.o -lm -o two/game
plays two/game
cc -Itwo -Itwo/shove readme/001.c two/shove.o -lm -o two/first
two/first >two/output && [ -s two/output ] || fail "the README's first program failed"
echo "ok   the two files"

export PKG_CONFIG_PATH="$prefix/lib/pkgconfig"
eval "cc game/game.c $(pkg-config --cflags --libs shove) -o shared"
eval "cc game/level_game.c $(pkg-config --cflags --libs shove-level) -o shared-level"
eval "cc -static game/game.c $(pkg-config --static --cflags --libs shove) -o static"
plays ./static
(export LD_LIBRARY_PATH="$prefix/lib" && plays ./shared && prints ./shared-level "1 body")
quietly "$prefix/bin/shove" --version
echo "ok   pkg-config, shared and static"

cmake_game package -DHOW=package -DFROM="$scratch/staged/usr"
prints package/level_game "1 body"
cmake_game package-shared -DHOW=package -DFROM="$prefix" -DBUILD_SHARED_LIBS=ON
prints package-shared/level_game "1 body"
echo "ok   find_package, static and shared"

mkdir source
tar -xzf "$archive" -C source --strip-components=1
cmake_game from-archive -DHOW=folder -DFROM="$scratch/source" -DCMAKE_IGNORE_PATH=/usr/include
quietly env -u MAKEFLAGS -u BUILD make -C source lib CFLAGS=-O0
cc -Isource/include game/game.c source/build/libshove.a -lm -o source/game
plays source/game
echo "ok   the source archive, with CMake and with make"

# A repository of the files as they are now, committed or not.
rm -r source/dist source/build source/game
git -C source init -q -b main
git -C source add .
git -C source -c user.name=Shove -c user.email=shove@invalid -c commit.gpgsign=false commit -qm Shove
cmake_game fetched -DHOW=git -DFROM="file://$scratch/source" -DSHOVE_LEVEL=ON
prints fetched/level_game "1 body"
echo "ok   FetchContent"

cd "$checkout"
quietly $MAKE uninstall PREFIX="$prefix"
left=$(find "$prefix" ! -type d)
[ -z "$left" ] || fail "uninstall left: $left"
echo "ok   uninstall"
