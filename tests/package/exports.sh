#!/bin/sh
# Usage: exports.sh LIBRARY HEADER
# The library must define every function that the header declares, and export nothing else.
set -eu
case $1 in *.a) scope=-g ;; *) scope=-D ;; esac
mark=
[ "$(uname)" != Darwin ] || mark=_

exported=$(nm $scope -P "$1" | awk '$2 ~ /^[A-TV-Z]$/ { print $1 }' | sed "s/^$mark//")
declared=$(tr '\n' ' ' <"$2" | grep -o 'SHOVE_API [a-z][^;(#]*(' | grep -o 'shove_[a-z0-9_]*($' | tr -d '(')
odd=$(printf '%s\n' $exported $declared | sort | uniq -u)
if [ -n "$odd" ] || [ -z "$declared" ]; then
    echo "Exported by $1 or declared in $2, but not both:" $odd >&2
    exit 1
fi
echo "$1 exports the $(echo "$declared" | grep -c .) functions of $2 and nothing else."
