PREFIX ?= $(HOME)/.local
DIST ?= dist
GOLANGCI_VERSION := v2.15.0
GOLANGCI := .tools/golangci-lint-$(GOLANGCI_VERSION)
ACTIONLINT_VERSION := v1.7.12
ACTIONLINT := .tools/actionlint-$(ACTIONLINT_VERSION)
# Installed once, and again when the lock file changes.
NODE_MODULES := node_modules/.package-lock.json
AGENT_CLIS := .tools/agent-clis/node_modules/.package-lock.json

export CGO_ENABLED := 0

.PHONY: build demo test e2e corpus kills race lint bench bench-editor generate install vsix package

build:
	go build -trimpath -ldflags '-s -w' -o bin/loopllm ./sidecar/cmd/loopllm

demo: build $(NODE_MODULES)
	@npx tsx scripts/demo/main.ts

test: build $(NODE_MODULES)
	go test ./...
	npx vitest run --project contract

e2e: build $(NODE_MODULES) $(AGENT_CLIS)
	npx vitest run --project e2e
	npx vitest run --project workbench

# Cheats and honest changes, through the binary and real runners.
corpus: build $(NODE_MODULES)
	go run ./sidecar/corpus -binary bin/loopllm

# kill -9 at random moments across MCP servers, hooks and editor sidecars on one store. KILLS_FLAGS takes -count and -seed.
kills: build
	go run ./sidecar/kills -binary bin/loopllm $(KILLS_FLAGS)

# It needs a C compiler.
race: $(NODE_MODULES)
	scripts/race.sh

lint: $(GOLANGCI) $(ACTIONLINT) $(NODE_MODULES)
	$(GOLANGCI) run
	GOOS=windows go vet ./...
	GOOS=darwin go vet ./...
	$(ACTIONLINT)
	npx eslint .
	npx tsc --strict --noEmit
	npx tsc --project vscode-extension
	npx tsc --project vscode-extension/webview

# PEER is the command that starts the Python tool's MCP server.
bench: build
	go run ./sidecar/bench -binary bin/loopllm -peer '$(PEER)' $(BENCH_FLAGS)

# First paint and file watches, in a real workbench.
bench-editor: build $(NODE_MODULES)
	npx tsx scripts/workbench/bench.ts

# The binary embeds the schemas, and the tool reference is read from the binary.
generate: $(NODE_MODULES)
	go run ./shared-schema/generate shared-schema/generated/json
	$(MAKE) build
	npx tsx scripts/generate/main.ts

install: build
	install -d '$(PREFIX)/bin' '$(PREFIX)/share/bash-completion/completions' '$(PREFIX)/share/zsh/site-functions' '$(PREFIX)/share/fish/vendor_completions.d'
	install bin/loopllm '$(PREFIX)/bin/loopllm'
	bin/loopllm completion bash >'$(PREFIX)/share/bash-completion/completions/loopllm'
	bin/loopllm completion zsh >'$(PREFIX)/share/zsh/site-functions/_loopllm'
	bin/loopllm completion fish >'$(PREFIX)/share/fish/vendor_completions.d/loopllm.fish'
	@case ":$$PATH:" in *':$(PREFIX)/bin:'*) ;; *) echo 'Installed. Add $(PREFIX)/bin to your PATH.' ;; esac

# The extension for this machine alone.
vsix: build $(NODE_MODULES)
	npx tsx scripts/extension/main.ts bin/loopllm '$(DIST)'

# PLATFORMS picks some of the six, such as linux-amd64.
package: build $(NODE_MODULES)
	scripts/package.sh '$(DIST)' $(PLATFORMS)

$(NODE_MODULES): package-lock.json
	npm ci --ignore-scripts
	@touch $@

# The agent CLIs take 1 GB, so only the end-to-end tests install them.
$(AGENT_CLIS): scripts/e2e/hosts/clis/package.json scripts/e2e/hosts/clis/package-lock.json
	mkdir -p .tools/agent-clis
	cp $^ .tools/agent-clis
	cd .tools/agent-clis && npm ci --ignore-scripts
	@touch $@

$(GOLANGCI):
	GOBIN='$(CURDIR)/.tools' go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_VERSION)
	mv .tools/golangci-lint $@

$(ACTIONLINT):
	GOBIN='$(CURDIR)/.tools' go install github.com/rhysd/actionlint/cmd/actionlint@$(ACTIONLINT_VERSION)
	mv .tools/actionlint $@
