# Given Go, Node, make and a C compiler, every target sets up what else it needs.
# Paths are relative, so the repository may live in a folder with spaces in its name.

MODULE := github.com/paperclip-desktop/paperclip-desktop
# VERSION, if given, takes the place of `git describe`.
APP_VERSION := $(shell scripts/version.sh '$(VERSION)')
DESKTOP_TAGS := desktop,production,webkit2_41
LDFLAGS = -s -w -X $(MODULE)/internal/cli.Version=$(APP_VERSION)

GOLANGCI_LINT_VERSION := 2.12.2
ACTIONLINT_VERSION := 1.7.12
SHELLCHECK_VERSION := 0.11.0
SQLC_VERSION := 1.31.1
NFPM_VERSION := 2.48.0
GOLANGCI_LINT := .tools/golangci-lint-$(GOLANGCI_LINT_VERSION)/bin/golangci-lint
ACTIONLINT := .tools/actionlint-$(ACTIONLINT_VERSION)/bin/actionlint
SHELLCHECK := .tools/shellcheck-$(SHELLCHECK_VERSION)/bin/shellcheck
SQLC := .tools/sqlc-$(SQLC_VERSION)/bin/sqlc
NFPM := .tools/nfpm-$(NFPM_VERSION)/bin/nfpm
# For tools that run for seconds and take minutes to compile with optimisation. Compression keeps it.
INSTALL_UNOPTIMISED = CGO_ENABLED=0 GOBIN="$$PWD/$(@D)" go install -ldflags=-s -gcflags='all=-N -l -dwarf=false' \
	-gcflags=std=-dwarf=false -gcflags=github.com/klauspost/...=-dwarf=false

# Without cgo the SQLite driver compiles to a stub that fails only when it is run.
export CGO_ENABLED := 1
export PREFIX DESTDIR
# The linter finds cached findings by content, and they name files by their full paths. From another clone's,
# it reports files that are not here, or cannot tell that they are generated. So each folder has its own cache.
export GOLANGCI_LINT_CACHE := $(CURDIR)/.tools/lint-cache/$(firstword $(shell pwd -P | cksum))

SYSTEM := $(shell uname -s)
BIN := build/bin
NOTICES := build/bin/NOTICES.txt

ifeq ($(SYSTEM),Darwin)
# As in Info.plist. Otherwise the programs would need the macOS that built them.
export MACOSX_DEPLOYMENT_TARGET := 13.3
export CGO_LDFLAGS += -framework UniformTypeIdentifiers
# Outside a bundle, the binary itself must carry the property list that allows loopback.
DESKTOP_LDFLAGS := -extldflags=-Wl,-sectcreate,__TEXT,__info_plist,build/darwin/Info.plist
# The usual folder is behind a symbolic link, and too deep for a socket's name.
test: export TMPDIR := /private/tmp
endif

FRONTEND_MODULES := frontend/node_modules/.installed
E2E_MODULES := e2e/node_modules/.installed
FRONTEND := frontend/dist/index.html
# Folders are listed too, so that deleting a file rebuilds.
FRONTEND_SOURCES := $(shell find frontend -mindepth 1 \( -name node_modules -o -path frontend/dist \) -prune -o -print)

.DEFAULT_GOAL := build
.DELETE_ON_ERROR:
.PHONY: run build install uninstall package test test-packages bench soak fixtures lint generate tools clean
.PHONY: stage desktop server runnerd remote plugins frontend modules scripted-model bare-window

## Open the window, or serve the app where none can be opened. Flags go in ARGS.
run: plugins remote
	@if ! scripts/has-display.sh; then \
		echo "There is no display, so the app is served for a browser."; \
		$(MAKE) --no-print-directory server && exec build/bin/paperclip-server serve --no-browser $(ARGS); \
	elif ! scripts/system-packages.sh window; then \
		echo "A window needs WebKitGTK, so until then the app is served for a browser."; \
		$(MAKE) --no-print-directory server && exec build/bin/paperclip-server serve $(ARGS); \
	else \
		$(MAKE) --no-print-directory desktop && exec build/bin/paperclip-desktop $(ARGS); \
	fi

## Build the three programs and the files that they use into build/bin, which works wherever it is copied.
build: server desktop plugins remote

desktop: $(FRONTEND) runnerd
	@scripts/system-packages.sh window
	go build -tags $(DESKTOP_TAGS) -ldflags '$(LDFLAGS) $(DESKTOP_LDFLAGS)' -o $(BIN)/paperclip-desktop .

server: $(FRONTEND) runnerd
	go build -ldflags '$(LDFLAGS)' -o $(BIN)/paperclip-server .

runnerd:
	CGO_ENABLED=0 go build -ldflags '$(LDFLAGS)' -o $(BIN)/paperclip-runnerd ./cmd/paperclip-runnerd

# The supervisors that the app uploads to other computers.
remote:
	for arch in amd64 arm64; do \
		CGO_ENABLED=0 GOOS=linux GOARCH=$$arch go build -ldflags '$(LDFLAGS)' -o $(BIN)/remote/paperclip-runnerd-linux-$$arch ./cmd/paperclip-runnerd || exit; \
	done

plugins:
	for plugin in notify daytona; do \
		CGO_ENABLED=0 go build -ldflags '-s -w' -o $(BIN)/plugins/$$plugin/$$plugin ./plugins/$$plugin || exit; \
		cp plugins/$$plugin/paperclip-plugin.json $(BIN)/plugins/$$plugin || exit; \
	done

frontend: $(FRONTEND)

modules: $(FRONTEND_MODULES) $(E2E_MODULES)

stage: build $(NOTICES)
	@scripts/stage.sh $(APP_VERSION) $(BIN)

## Copy the app under PREFIX: ~/.local, or /usr/local for root. On macOS it goes to Applications.
install: stage
	@build/stage/install.sh

## Remove what install copied. Data and keys stay.
uninstall:
	@scripts/install.sh --remove

## Build this system's packages and their checksums into build/packages.
ifeq ($(SYSTEM),Darwin)
package: $(NOTICES)
	for arch in arm64 amd64; do GOARCH=$$arch $(MAKE) build BIN=build/bin/$$arch DESKTOP_LDFLAGS= || exit; done
	mkdir -p build/bin/universal
	cp -R build/bin/arm64/plugins build/bin/arm64/remote build/bin/universal
	cd build/bin && for program in paperclip-desktop paperclip-server paperclip-runnerd plugins/daytona/daytona; do \
		lipo -create -output universal/$$program arm64/$$program amd64/$$program || exit; \
	done
	scripts/stage.sh $(APP_VERSION) build/bin/universal
	scripts/package-darwin.sh $(APP_VERSION)
else
package: stage $(NFPM)
	scripts/package-linux.sh $(APP_VERSION) "$$(go env GOARCH)" $(NFPM)
endif

## Install each package, use it and remove it. It needs Debian or Ubuntu, and root or sudo.
test-packages: package
	@scripts/system-packages.sh test
	@scripts/system-packages.sh packages
	go test -tags packages -count=1 ./e2e/packages

## Run the Go tests (on Linux, the real window's among them), then Vitest and Playwright.
test: server desktop plugins scripted-model $(E2E_MODULES)
	@scripts/system-packages.sh test
	scripts/install-agents.sh
	scripts/install-pinned.sh paperclipai plugin-sdk
	GORACE=atexit_sleep_ms=0 go test -race -parallel 3 -timeout 30m ./...
	cd frontend && npm test
	cd e2e && npm test

## Measure the app, and print the tables of docs/performance.md. ONLY names sections; PAPERCLIP=1 measures Paperclip too.
bench: server desktop bare-window
	$(if $(PAPERCLIP),scripts/install-paperclip.sh)
	go run ./e2e/bench -only '$(ONLY)' $(if $(PAPERCLIP),-paperclip)

# What the bench holds the app's window against.
bare-window: $(FRONTEND_MODULES)
	@scripts/system-packages.sh test
	go build -tags $(DESKTOP_TAGS) -ldflags '-s -w' -o .tools/bare/window ./e2e/bench/bare
	cd frontend && npx vite build bare --outDir ../../.tools/bare/page --emptyOutDir

## Run a company of scripted agents through KILLS kills of the app, among other faults. SEED decides their schedule.
soak:
	@scripts/system-packages.sh test
	go test -count=1 -v -timeout 0 ./e2e/soak -kills=$(or $(KILLS),200) -seed=$(or $(SEED),0)

## Compare every story's looks at BASE, a git ref, with the working tree's. OUT is the result's folder; ONLY filters ids.
fixtures: modules
	@e2e/node_modules/.bin/tsx e2e/fixtures/main.ts --base="$$BASE" --out="$${OUT:-build/fixtures}" --only="$$ONLY"

scripted-model:
	go build -o .tools/bin/scripted-model ./cmd/scripted-model

## Check Go, TypeScript, scripts and workflows, the macOS build, go.mod, and that generated code is current.
lint: tools modules
	@scripts/system-packages.sh window
	$(GOLANGCI_LINT) run --build-tags $(DESKTOP_TAGS),packages,slow ./...
	$(GOLANGCI_LINT) run .
	scripts/vet-darwin.sh
	$(SHELLCHECK) .ci/run scripts/*.sh e2e/support/*.sh
	$(ACTIONLINT) -shellcheck $(SHELLCHECK) .github/workflows/*.yml
	go mod tidy -diff
	cd frontend && npm run lint && npm run typecheck
	cd e2e && npm run typecheck
	@scripts/check-generated.sh $(SQLC_VERSION)

## Regenerate the queries' Go code, the OpenAPI document and the front end's API types.
generate: $(SQLC) $(FRONTEND_MODULES)
	$(SQLC) generate
	scripts/sum-queries.sh $(SQLC_VERSION) > internal/store/db/sqlc.sum
	go run ./cmd/openapi > .tools/openapi.json
	mv .tools/openapi.json docs/openapi.json
	cd frontend && npm run generate

## Remove what was built. Installed tools and packages stay.
clean:
	rm -rf build/bin build/stage build/packages frontend/dist/*

tools: $(GOLANGCI_LINT) $(ACTIONLINT) $(SHELLCHECK)

$(FRONTEND): $(FRONTEND_MODULES) $(FRONTEND_SOURCES)
	cd frontend && npm run build

%/node_modules/.installed: %/package.json %/package-lock.json
	@scripts/npm-install.sh $*
	@touch $@

$(NOTICES): scripts/notices.sh go.mod $(FRONTEND_MODULES)
	@mkdir -p $(@D)
	scripts/notices.sh $(DESKTOP_TAGS) > $@

$(GOLANGCI_LINT):
	scripts/install-tool.sh golangci-lint $(GOLANGCI_LINT_VERSION) github.com/golangci/golangci-lint/v2/cmd/golangci-lint

$(ACTIONLINT):
	scripts/install-tool.sh actionlint $(ACTIONLINT_VERSION) github.com/rhysd/actionlint/cmd/actionlint

$(SHELLCHECK):
	scripts/install-tool.sh shellcheck $(SHELLCHECK_VERSION)

$(SQLC):
	$(INSTALL_UNOPTIMISED) github.com/sqlc-dev/sqlc/cmd/sqlc@v$(SQLC_VERSION)

$(NFPM):
	$(INSTALL_UNOPTIMISED) github.com/goreleaser/nfpm/v2/cmd/nfpm@v$(NFPM_VERSION)
