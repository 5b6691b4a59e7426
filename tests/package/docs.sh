#!/bin/sh
# Usage: COMPILE=... LIBS=... docs.sh SCRATCH PAGE...
# Compiles each C block of the pages. One that has a main() is linked too.
set -eu
scratch=$1
shift
rm -rf "$scratch"
mkdir -p "$scratch"
awk -v out="$scratch" -f tests/package/blocks.awk "$@"

count=0
for block in "$scratch"/*.c; do
    if grep -q '^int main(' "$block"; then
        $COMPILE "$block" $LIBS -o "${block%.c}"
    else
        $COMPILE -Wno-unused-function -c "$block" -o "${block%.c}.o"
    fi
    count=$((count + 1))
done
echo "The manual's $count blocks of C compile."
