name: PromptLoop gate
description: Refuses a branch whose commits have no verified, signed receipt. Check out with fetch-depth 0.
inputs:
  since:
    description: The branch or commit whose checks and signers count. By default, the pull request's target.
    required: false
  artifact:
    description: The audit file. By default .loopllm/audit.json, if there is one. Notes are read too.
    required: false
  min-score:
    description: Also refuse a score under this, from 0 to 1.
    required: false
  require-verified:
    description: Set to false to only report.
    default: "true"
  rerun:
    description: Set to true to trust no receipt and run the base's checks here. Install the project's dependencies first.
    default: "false"
outputs:
  result:
    description: pass or fail
    value: ${{ steps.gate.outputs.result }}
runs:
  using: composite
  steps:
    # With the runner's own Go, which fetches the version that go.mod names, so that the job's toolchain stays as it is.
    - name: Build loopllm
      shell: bash
      run: GOTOOLCHAIN=auto GOWORK=off CGO_ENABLED=0 go -C "$GITHUB_ACTION_PATH/../../.." build -buildvcs=false -o "$RUNNER_TEMP/loopllm-gate/" ./sidecar/cmd/loopllm
    - name: Check the receipts
      id: gate
      shell: bash
      env:
        SINCE: ${{ inputs.since }}
        ARTIFACT: ${{ inputs.artifact }}
        MIN_SCORE: ${{ inputs.min-score }}
        REQUIRE_VERIFIED: ${{ inputs.require-verified }}
        RERUN: ${{ inputs.rerun }}
      run: bash "$GITHUB_ACTION_PATH/gate.sh" "$RUNNER_TEMP/loopllm-gate/loopllm"
