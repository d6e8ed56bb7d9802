#!/usr/bin/env bash
# The race detector, over the packages that start goroutines and the commands that serve several callers at once.
set -euo pipefail
cd "$(dirname "$0")/../sidecar/internal"

# Most tests start the program, whose stderr and exit code they may never see, so every process reports to a file.
reports=$(mktemp -d)
trap 'rm -rf "$reports"' EXIT
export CGO_ENABLED=1 GORACE="log_path=$reports/race atexit_sleep_ms=0"
commands=$(sed -n 's/^func \(Test[A-Za-z0-9]*\)(t .*/\1/p' cli/{hook*,rpc,plans,process,serve,triage,broker,review}_test.go | paste -sd'|' -)

status=0
go test -race -count=1 -timeout 30m ./{process,check,store,git,llm,loop,plan,hook,httpapi,loopback,forge,triage,broker,preflight} ../stopper || status=1
go test -race -count=1 -timeout 30m ./cli -run "^($commands)\$" || status=1
if cat "$reports"/race.* 2>/dev/null; then status=1; fi
exit "$status"
