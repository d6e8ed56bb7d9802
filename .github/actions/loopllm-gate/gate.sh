#!/usr/bin/env bash
# Runs the gate with the loopllm that $1 names. Inputs come as variables, so that none is read as shell.
set -euo pipefail

# The gate's own answer comes later, and wins. An error leaves this one.
echo result=fail >>"${GITHUB_OUTPUT:-/dev/null}"

since=${SINCE:-${GITHUB_BASE_REF:+origin/$GITHUB_BASE_REF}}
if [[ -z $since ]]; then
  echo "::error title=PromptLoop gate::This is not a pull request, so set the input since."
  exit 2
fi
flags=("--since=$since" "--require-verified=${REQUIRE_VERIFIED:-true}" "--rerun=${RERUN:-false}")
[[ -z ${ARTIFACT:-} ]] || flags+=("--artifact=$ARTIFACT")
[[ -z ${MIN_SCORE:-} ]] || flags+=("--min-score=$MIN_SCORE")

# Most teams keep no notes, and then there is nothing to fetch.
git fetch --quiet origin '+refs/notes/loopllm:refs/notes/loopllm' 2>/dev/null || echo "No receipts were fetched as notes."
exec "$1" audit-gate --format=github "${flags[@]}"
