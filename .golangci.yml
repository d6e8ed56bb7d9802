version: "2"

linters:
  default: standard
  enable:
    - copyloopvar
    - depguard
    - errorlint
    - gochecknoinits
    - gocognit
    - gocritic
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    gocognit:
      min-complexity: 25
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      # Imports point down: each layer lists what it may import of this module.
      # docs/architecture.md gives the reasons.
      rules:
        wire-types:
          list-mode: lax
          files: ["**/shared-schema/*.go"]
          deny: [{ pkg: loopllm/sidecar, desc: wire types depend on nothing }]
        ground:
          list-mode: lax
          files: ["**/internal/{git,store,config,project,process,textfile,llm,document,plain,forge,loopback,jsonlimit,arguments}/**", "!$test"]
          deny: [{ pkg: loopllm/sidecar, desc: ground packages know no verdict rules }]
          allow: [loopllm/sidecar/internal/document, loopllm/sidecar/internal/plain, loopllm/sidecar/internal/jsonlimit, loopllm/sidecar/internal/process, loopllm/sidecar/internal/textfile]
        evidence:
          list-mode: lax
          files: ["**/internal/{check,runner,testreport,detect,claim,evaluate,stopping,syntax,integrity,replay,scratch,critic,secret,finding,baseline,receipt,changeset,coverage,prtext,slop,tested,gauge,dag}/**", "!$test"]
          deny: [{ pkg: loopllm/sidecar, desc: evidence and policy know neither the store nor the layers above }]
          allow:
            - loopllm/sidecar/internal/changeset
            - loopllm/sidecar/internal/check
            - loopllm/sidecar/internal/config
            - loopllm/sidecar/internal/finding
            - loopllm/sidecar/internal/integrity
            - loopllm/sidecar/internal/jsonlimit
            - loopllm/sidecar/internal/llm
            - loopllm/sidecar/internal/plain
            - loopllm/sidecar/internal/process
            - loopllm/sidecar/internal/replay
            - loopllm/sidecar/internal/runner
            - loopllm/sidecar/internal/secret
            - loopllm/sidecar/internal/syntax
            - loopllm/sidecar/internal/testreport
            - loopllm/sidecar/internal/textfile
        verdict:
          list-mode: lax
          files: ["**/internal/{verify,workspace}/**", "!$test"]
          deny:
            - { pkg: loopllm/sidecar/internal/audit, desc: the verdict does not know who is asking }
            - { pkg: loopllm/sidecar/internal/board, desc: the verdict does not know who is asking }
            - { pkg: loopllm/sidecar/internal/broker, desc: the verdict does not know who is asking }
            - { pkg: loopllm/sidecar/internal/doctor, desc: the verdict does not know who is asking }
            - { pkg: loopllm/sidecar/internal/install, desc: the verdict does not know who is asking }
            - { pkg: loopllm/sidecar/internal/legacy, desc: the verdict does not know who is asking }
            - { pkg: loopllm/sidecar/internal/loop, desc: the verdict does not know who is asking }
            - { pkg: loopllm/sidecar/internal/memory, desc: the verdict does not know who is asking }
            - { pkg: loopllm/sidecar/internal/plan, desc: the verdict does not know who is asking }
            - { pkg: loopllm/sidecar/internal/preflight, desc: the verdict does not know who is asking }
            - { pkg: loopllm/sidecar/internal/prompt, desc: the verdict does not know who is asking }
            - { pkg: loopllm/sidecar/internal/refine, desc: the verdict does not know who is asking }
            - { pkg: loopllm/sidecar/internal/report, desc: the verdict does not know who is asking }
            - { pkg: loopllm/sidecar/internal/setup, desc: the verdict does not know who is asking }
            - { pkg: loopllm/sidecar/internal/triage, desc: the verdict does not know who is asking }
            - { pkg: loopllm/sidecar/internal/turn, desc: the verdict does not know who is asking }
            - { pkg: loopllm/sidecar/internal/upkeep, desc: the verdict does not know who is asking }
        below-front-ends:
          list-mode: lax
          files: ["**/internal/**", "!**/internal/{cli,mcpserver,rpcserver,hook,httpapi}/**", "!$test"]
          deny:
            - { pkg: loopllm/sidecar/internal/cli, desc: nothing imports a front end }
            - { pkg: loopllm/sidecar/internal/mcpserver, desc: nothing imports a front end }
            - { pkg: loopllm/sidecar/internal/rpcserver, desc: nothing imports a front end }
            - { pkg: loopllm/sidecar/internal/hook, desc: nothing imports a front end }
            - { pkg: loopllm/sidecar/internal/httpapi, desc: nothing imports a front end }
            - { pkg: go.lsp.dev/jsonrpc2, desc: only the rpcserver package knows JSON-RPC }
            - { pkg: github.com/spf13/cobra, desc: only the cli package knows cobra }
            - { pkg: github.com/modelcontextprotocol, desc: only the mcpserver package knows MCP }
        front-ends:
          list-mode: lax
          files: ["**/internal/{cli,mcpserver,rpcserver,hook,httpapi}/**", "!$test"]
          deny:
            - { pkg: loopllm/sidecar, desc: front ends call use cases and hold no rules }
            - { pkg: os/exec, desc: front ends start no process }
          allow:
            - loopllm/sidecar/internal/arguments
            - loopllm/sidecar/internal/audit
            - loopllm/sidecar/internal/board
            - loopllm/sidecar/internal/broker
            - loopllm/sidecar/internal/doctor
            - loopllm/sidecar/internal/hook
            - loopllm/sidecar/internal/httpapi
            - loopllm/sidecar/internal/install
            - loopllm/sidecar/internal/legacy
            - loopllm/sidecar/internal/llm
            - loopllm/sidecar/internal/loop
            - loopllm/sidecar/internal/loopback
            - loopllm/sidecar/internal/mcpserver
            - loopllm/sidecar/internal/memory
            - loopllm/sidecar/internal/plain
            - loopllm/sidecar/internal/plan
            - loopllm/sidecar/internal/preflight
            - loopllm/sidecar/internal/prompt
            - loopllm/sidecar/internal/refine
            - loopllm/sidecar/internal/report
            - loopllm/sidecar/internal/rpcserver
            - loopllm/sidecar/internal/setup
            - loopllm/sidecar/internal/textfile
            - loopllm/sidecar/internal/triage
            - loopllm/sidecar/internal/turn
            - loopllm/sidecar/internal/upkeep
            - loopllm/sidecar/internal/verify
            - loopllm/sidecar/internal/workspace
        size:
          list-mode: lax
          files: ["!$test"]
          deny: [{ pkg: google.golang.org/protobuf, desc: it adds 5 MB to the binary and 4 MB to each server }]
        sql:
          list-mode: lax
          files: ["**/sidecar/**", "!**/internal/store/**", "!$test"]
          deny:
            - { pkg: database/sql, desc: only the store speaks SQL }
            - { pkg: modernc.org/sqlite, desc: only the store speaks SQL }
  exclusions:
    presets: [std-error-handling]
    paths: [node_modules]
    rules:
      # The newest MCP revision deprecates roots, but hosts still name the workspace by them.
      - { path: internal/mcpserver/, linters: [staticcheck], text: "SA1019.*SEP-2577" }

formatters:
  enable: [gofmt]
