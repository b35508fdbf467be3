#!/bin/sh
# Gradescope runs this once, when it builds the image. Zip it with run_autograder, the binary
# `judge` from a release's tarball, problems.toml and the cases.
set -eu
cd "$(dirname "$0")"
chmod +x judge run_autograder
# Name the compilers that your class uses.
if ! command -v g++ > /dev/null || ! command -v python3 > /dev/null; then
    apt-get update
    apt-get install -y g++ python3
fi
./judge --version
