#!/bin/sh
# Writes an archive and a VSIX for each system and processor into dist/, with checksums.
set -eu
cd "$(dirname "$0")/.."
version=$(go run ./sidecar/cmd/loopllm --version | sed 's/.* //')
rm -rf dist
for system in linux darwin windows; do
  for processor in amd64 arm64; do
    name=loopllm-$version-$system-$processor
    mkdir -p "dist/$name"
    CGO_ENABLED=0 GOOS=$system GOARCH=$processor go build -trimpath -ldflags '-s -w' -o "dist/$name/" ./sidecar/cmd/loopllm
    target=$(echo "$system-$processor" | sed 's/windows/win32/; s/amd64/x64/')
    npx tsx scripts/extension/main.ts "dist/$name"/loopllm* dist "$target"
    cp LICENSE README.md "dist/$name"
    tar -czf "dist/$name.tar.gz" -C dist "$name"
    rm -r "dist/$name"
  done
done
cd dist
shasum -a 256 ./*.tar.gz ./*.vsix >checksums.txt
