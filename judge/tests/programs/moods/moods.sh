#!/bin/bash
# Does as the word in its input says; see tests/cli/languages.rs.
set -euo pipefail
shopt -s extglob
read -r mood

case $mood in
  wrong) exit ;;
  crash) false ;;
  spin) while :; do :; done ;;
  hog) head -c 1G /dev/zero | tail -n 1 ;;
  garbage) for _ in {1..20}; do head -c 30M /dev/zero | tail -n 1 > /dev/null; done ;;
  array) head -c 179M /dev/zero | tail -n 1 > /dev/null ;;
  tempfile) echo notes > "$(mktemp)" ;;
  tmp)
    mkdir -p /tmp/own/deep && cd /tmp/own && mkfifo pipe
    echo notes > pipe &
    cat pipe > deep/notes
    [[ $(cd deep && cat notes) == notes && $(/bin/pwd) == /tmp/own && $(find /tmp/own -type f) == */notes ]]
    ;;
  user) [[ $(whoami) == judge && $USER == judge && $(id -gn) == judge ]] ;;
  files)
    echo notes > a && cp -p a b && mkdir in && mv b in/c && touch -d 2001-02-03 in/c && chmod 640 in/c
    tar -cf all.tar in && rm -r in && tar -xf all.tar
    [[ $(ls in) == c && $(stat -c %a in/c) == 640 && in/c -ot a ]]
    ;;
  thread) sleep 100 & kill $! && ! wait $! ;;
  id@(ioms))
    diff <(sort <<< "$mood") /dev/stdin < <(awk '{ print $1 }' /dev/stdin <<< idioms)
    timeout 10 test "$ONLINE_JUDGE"
    ;;
esac
echo 42
