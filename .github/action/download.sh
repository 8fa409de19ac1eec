#!/usr/bin/env bash
# Puts a release's binary in the folder given. It fails where there is none, and the action then builds one.
set -euo pipefail
folder=$1

[[ $VERSION =~ ^v[0-9]+\.[0-9]+\.[0-9]+[-.0-9a-z]*$ ]]
case $RUNNER_OS in Linux) os=linux ;; macOS) os=darwin ;; *) exit 1 ;; esac
case $RUNNER_ARCH in X64) arch=amd64 ;; ARM64) arch=arm64 ;; *) exit 1 ;; esac
archive=crdpolicy_${VERSION#v}_${os}_$arch.tar.gz

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
for file in "$archive" checksums.txt; do
  curl --fail --silent --location --retry 2 --output "$file" "$RELEASES/$VERSION/$file"
done
grep " $archive\$" checksums.txt | shasum --algorithm 256 --check
mkdir -p "$folder"
tar -xzf "$archive" -C "$folder" crdpolicy
