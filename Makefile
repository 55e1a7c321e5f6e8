# Given Go, Node, make and a C compiler, every target sets up what else it needs.
# Paths are relative, so the repository may live in a folder with spaces in its name.

MODULE := github.com/paperclip-desktop/paperclip-desktop
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
DESKTOP_TAGS := desktop,production,webkit2_41
LDFLAGS = -s -w -X $(MODULE)/internal/cli.Version=$(VERSION)

GOLANGCI_LINT_VERSION := 2.12.2
SQLC_VERSION := 1.31.1
GOLANGCI_LINT := .tools/golangci-lint-$(GOLANGCI_LINT_VERSION)/bin/golangci-lint
SQLC := .tools/sqlc-$(SQLC_VERSION)/bin/sqlc

# Without cgo the SQLite driver compiles to a stub that fails only when it is run.
export CGO_ENABLED := 1
export PREFIX DESTDIR

ifeq ($(shell uname -s),Darwin)
export CGO_LDFLAGS += -framework UniformTypeIdentifiers
# Outside a bundle, the binary itself must carry the property list that allows loopback.
DESKTOP_LDFLAGS := -extldflags=-Wl,-sectcreate,__TEXT,__info_plist,build/darwin/Info.plist
endif

FRONTEND_MODULES := frontend/node_modules/.installed
E2E_MODULES := e2e/node_modules/.installed
FRONTEND := frontend/dist/index.html
# Folders are listed too, so that deleting a file rebuilds.
FRONTEND_SOURCES := $(shell find frontend -mindepth 1 \( -name node_modules -o -path frontend/dist \) -prune -o -print)

.DEFAULT_GOAL := build
.DELETE_ON_ERROR:
.PHONY: run build install uninstall test fixtures lint generate tools clean
.PHONY: desktop server runnerd frontend modules scripted-model

## Open the window, or serve the app where none can be opened. Flags go in ARGS.
run:
	@if ! scripts/has-display.sh; then \
		echo "There is no display, so the app is served for a browser."; \
		$(MAKE) --no-print-directory server && exec build/bin/paperclip-server serve --no-browser $(ARGS); \
	elif ! scripts/system-packages.sh window; then \
		echo "A window needs WebKitGTK, so until then the app is served for a browser."; \
		$(MAKE) --no-print-directory server && exec build/bin/paperclip-server serve $(ARGS); \
	else \
		$(MAKE) --no-print-directory desktop && exec build/bin/paperclip-desktop $(ARGS); \
	fi

## Build the three programs into build/bin, which works wherever it is copied.
build: server desktop

desktop: $(FRONTEND) runnerd
	@scripts/system-packages.sh window
	go build -tags $(DESKTOP_TAGS) -ldflags '$(LDFLAGS) $(DESKTOP_LDFLAGS)' -o build/bin/paperclip-desktop .

server: $(FRONTEND) runnerd
	go build -ldflags '$(LDFLAGS)' -o build/bin/paperclip-server .

runnerd:
	CGO_ENABLED=0 go build -ldflags '$(LDFLAGS)' -o build/bin/paperclip-runnerd ./cmd/paperclip-runnerd

frontend: $(FRONTEND)

modules: $(FRONTEND_MODULES) $(E2E_MODULES)

## Copy the programs under PREFIX: ~/.local, or /usr/local for root.
install: build
	@scripts/install.sh

## Remove what install copied. Data and keys stay.
uninstall:
	@scripts/install.sh --remove

## Run the Go tests (the real window's among them), then Vitest and Playwright.
test: build scripted-model $(E2E_MODULES)
	@scripts/system-packages.sh test
	scripts/install-agents.sh
	scripts/install-paperclipai.sh
	go test -race ./...
	cd frontend && npm test
	cd e2e && npm test

## Compare every story's looks at BASE, a git ref, with the working tree's. OUT is the result's folder; ONLY filters ids.
fixtures: modules
	@e2e/node_modules/.bin/tsx e2e/fixtures/main.ts --base="$$BASE" --out="$${OUT:-build/fixtures}" --only="$$ONLY"

scripted-model:
	go build -o .tools/bin/scripted-model ./cmd/scripted-model

## Check Go and TypeScript, the macOS build, go.mod, and that generated code is current.
lint: tools modules
	@scripts/system-packages.sh window
	$(GOLANGCI_LINT) run --build-tags $(DESKTOP_TAGS) ./...
	$(GOLANGCI_LINT) run .
	CGO_ENABLED=0 GOOS=darwin GOARCH=arm64 go vet ./...
	go mod tidy -diff
	cd frontend && npm run lint && npm run typecheck
	cd e2e && npm run typecheck
	@scripts/check-generated.sh $(SQLC)

## Regenerate the queries' Go code, the OpenAPI document and the front end's API types.
generate: $(SQLC) $(FRONTEND_MODULES)
	$(SQLC) generate
	go run ./cmd/openapi > .tools/openapi.json
	mv .tools/openapi.json docs/openapi.json
	cd frontend && npm run generate

## Remove what was built. Installed tools and packages stay.
clean:
	rm -rf build/bin frontend/dist/*

tools: $(GOLANGCI_LINT) $(SQLC)

$(FRONTEND): $(FRONTEND_MODULES) $(FRONTEND_SOURCES)
	cd frontend && npm run build

%/node_modules/.installed: %/package.json %/package-lock.json
	@scripts/npm-install.sh $*
	@touch $@

$(GOLANGCI_LINT):
	scripts/install-golangci-lint.sh $(GOLANGCI_LINT_VERSION) .tools/golangci-lint-$(GOLANGCI_LINT_VERSION)

# It runs for a second and takes minutes to compile, so it is compiled without optimisation.
$(SQLC):
	CGO_ENABLED=0 GOBIN="$$PWD/$(@D)" go install -gcflags='all=-N -l' -ldflags=-s github.com/sqlc-dev/sqlc/cmd/sqlc@v$(SQLC_VERSION)
