#!/bin/sh -e
# Compresses ten copies of a file at one gzip level, and prints the size: pack.sh LEVEL FILE
test -r "$2"
bytes=$(for copy in 1 2 3 4 5 6 7 8 9 10; do cat "$2"; done | gzip "-$1" | wc -c)
echo "{\"bytes\": $bytes}"
