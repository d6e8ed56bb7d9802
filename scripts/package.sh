#!/bin/sh
# Usage: package.sh FOLDER [SYSTEM-PROCESSOR...]
# Writes an archive and a VSIX for each platform, with checksums. It needs a built bin/loopllm.
set -eu
cd "$(dirname "$0")/.."
mkdir -p "$1"
dist=$(cd "$1" && pwd)
shift
[ $# -gt 0 ] || set -- linux-amd64 linux-arm64 darwin-amd64 darwin-arm64 windows-amd64 windows-arm64
version=$(bin/loopllm --version | sed 's/.* //')
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
export CGO_ENABLED=0

# The licences of the modules that are linked in.
notices() {
  go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./sidecar/cmd/loopllm | sort -u |
    while read -r module folder; do
      printf '\n======== %s\n\n' "$module"
      find "$folder" -maxdepth 1 -type f \( -iname 'licen[cs]e*' -o -iname 'notice*' -o -iname 'copying*' \) -exec cat {} +
    done
}

for platform; do
  name=loopllm-$version-$platform
  mkdir -p "$stage/$name/completions"
  (
    export GOOS="${platform%-*}" GOARCH="${platform#*-}"
    go build -trimpath -ldflags '-s -w' -o "$stage/$name/" ./sidecar/cmd/loopllm
    notices >"$stage/$name/NOTICES.txt"
  )
  npx tsx scripts/extension/main.ts "$stage/$name"/loopllm* "$dist" "$(echo "$platform" | sed 's/windows/win32/; s/amd64/x64/')"
  for pair in bash:loopllm.bash zsh:_loopllm fish:loopllm.fish powershell:loopllm.ps1; do
    bin/loopllm completion "${pair%:*}" >"$stage/$name/completions/${pair#*:}"
  done
  cp -R LICENSE README.md CHANGELOG.md docs "$stage/$name"
  case $platform in
    windows-*) rm -f "$dist/$name.zip" && (cd "$stage" && zip -qr "$dist/$name.zip" "$name") ;;
    *) tar -czf "$dist/$name.tar.gz" -C "$stage" "$name" ;;
  esac
done
cd "$dist"
shasum -a 256 "loopllm-$version"-* >checksums.txt
