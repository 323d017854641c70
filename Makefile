# build, test, dist, golden and gallery need only Go. The others name what else they need.

# The folder of Vega-Lite's examples, their reference pictures and the checkers.
SHARED ?= ../shared
# The least share of those examples that must match, in percent.
FLOOR ?= 100
# A regular expression that picks races, examples or fuzz targets by name.
ONLY ?=
PYTHON ?= .cache/peers/bin/python
RACE_DATA ?= .cache/race
# Which specs the differential test generates, how many, and the least share that must match.
SEED ?= 1
SPECS ?= 1000
DIFFERENTIAL_FLOOR ?= 97
# Where Vega-Lite is installed for it.
REFERENCE ?= .cache/reference
# SeaweedFS, for the integration test.
WEED ?= .cache/weed/bin/weed
# The folder of Trino's server, which holds lib and plugin.
TRINO ?= .cache/trino/opt/trino-server
# PostgreSQL's initdb, for the integration test. Debian keeps it off the PATH.
INITDB ?= $(firstword $(shell command -v initdb) $(wildcard /usr/lib/postgresql/*/bin/initdb))

.PHONY: build test integration bench-catalog lint golden gallery fused rasters conformance paimon differential bench iceberg bench-lakehouse integration-lakehouse limits scaling fuzz

build:
	CGO_ENABLED=0 go build -trimpath -o bin/prism ./cmd/prism

test:
	go test ./...

# Writes an archive for each platform, and SHA256SUMS, to dist/. PLATFORMS picks some, as in "linux/amd64 darwin/arm64".
# Without VERSION, the version is the commit's tag or pseudo-version.
.PHONY: dist
dist:
	go run ./internal/dist -version '$(VERSION)' -platforms '$(PLATFORMS)'

# Uses the last commit as a stranger would: from its archive, from go install, and from a new module. Needs Linux, git, tar and sha256sum.
.PHONY: integration-release
integration-release:
	go test -tags integration ./internal/dist -count 1 -timeout 30m -v -run TestRelease

# The catalog under many processes, kills and every fault, on bbolt and an embedded NATS. It takes minutes.
# If $(SHARED) is there, it also compacts a catalog that Wadjet wrote.
integration: integration-trino integration-lakehouse integration-postgres integration-page integration-release
	go test -tags integration ./catalog
	go test -tags integration -timeout 60m ./cmd/prism -v -run 'ManyProcesses|Kills|Wadjet' -wadjet '$(abspath $(wildcard $(SHARED)/lakehouse/wadjet))'

# Tables from *sql.Rows, on a PostgreSQL that the test starts on loopback and stops. Needs INITDB or micromamba.
# For root the server runs as nobody, who may not be able to enter this folder, so micromamba installs to a temporary one.
.PHONY: integration-postgres
integration-postgres:
ifeq ($(INITDB),)
	folder=$$(mktemp -d) && trap 'rm -rf "$$folder"' EXIT && chmod 755 "$$folder" && \
		micromamba create -y -q -p "$$folder/env" -c conda-forge postgresql=17 && $(MAKE) $@ INITDB="$$folder/env/bin/initdb"
else
	go test -tags integration ./table -count 1 -run Postgres -v -initdb '$(INITDB)'
endif

# Checks that charts which ask for too much are refused within 2 seconds, under a cap of 1 GB. Needs Linux, prlimit and GNU time.
limits: build
	go run ./bench/limits bin/prism .cache/limits

# Prints how time and memory grow with a chart's size, and fails if ten times the size costs over 12 times as much. Needs what limits does.
scaling: build
	go run ./bench/scaling -only '$(ONLY)' bin/prism .cache/scaling

# Fuzzes each target in turn for FUZZTIME. ONLY is matched against "folder target", as in "./source/csv FuzzCutsAgree".
# A finding is saved under the package's testdata/fuzz, where go test runs it from then on.
FUZZTIME ?= 10m
fuzz:
	@targets=$$(grep -r --include='*_test.go' --exclude-dir=.cache -o '^func Fuzz\w*' . | sed 's|/[^/]*:func | |' | sort | grep -E -e '$(ONLY)') && \
	echo "$$targets" | { status=0; while read -r folder target; do \
		echo "== $$folder $$target"; \
		go test $$folder -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 100x $(FLAGS) || status=1; \
	done; exit $$status; }

# Drives the page of prism serve, and leaves pictures of it in .cache/screenshots. Needs chromium.
.PHONY: integration-page
integration-page: build
	go test -tags integration ./server -count 1 -v -run TestPage -screenshots $(CURDIR)/.cache/screenshots

# Puts the server under 64 clients, with appends and cancellations. Needs a C compiler, for the race detector.
SOAK ?= 10m
.PHONY: soak
soak:
	CGO_ENABLED=1 go test -race -tags integration ./server -count 1 -v -timeout 0 -run TestSoak -soak $(SOAK)

# Counts the new small charts that prism serve draws in a second.
.PHONY: bench-serve
bench-serve: build
	go run ./bench/serve bin/prism

# Needs golangci-lint 2.12 or later.
lint:
	go vet -tags conformance,integration ./...
	golangci-lint run

# Checks the GitHub Actions workflow. Needs actionlint.
.PHONY: lint-workflow
lint-workflow:
	actionlint

# Redraws testdata/golden and the README's picture. Look at every picture that changes.
golden:
	go test . ./cmd/prism -run TestGolden -update

# Redraws docs/gallery.md and its pictures from examples/.
gallery:
	go run ./internal/gallery

# The golden files must not change when the compiler fuses multiply and add. Needs an x86-64 processor with AVX2.
fused:
	GOAMD64=v3 go test . -run TestGolden

# Needs $(SHARED).
conformance: build
	go build -C $(SHARED)/tools/conform -o $(CURDIR)/bin/conform .
	bin/conform run -prism bin/prism -corpus $(SHARED)/vega-lite/examples -min $(FLOOR) -only '$(ONLY)'
	go test -tags conformance ./spec ./internal/coverage -vega-lite-schema $(abspath $(SHARED))/vega-lite/schema.json
	go test -tags conformance ./catalog/kv/nats -run Wadjet -wadjet $(abspath $(SHARED))/lakehouse/wadjet

# Needs $(SHARED) and Python 3.11.
iceberg: build
	python3 $(SHARED)/tools/check.py iceberg bin/prism $(SHARED)/lakehouse/iceberg '$(ONLY)'
	go test -tags conformance ./source/iceberg -run OtherWriters -iceberg-tables $(abspath $(SHARED))/lakehouse/iceberg

# Times an Iceberg table of 1,000 files against a catalog table of the same files.
bench-lakehouse: build
	go run ./bench/lakehouse bin/prism .cache/lakehouse

# Times 300 PDFs from an Iceberg table against one, compares each with a single run's, and commits in mid-run. Needs GNU time.
.PHONY: bench-reports
bench-reports: build
	go run ./bench/reports $(FLAGS) bin/prism .cache/reports

# Reads tables through SeaweedFS, as S3 and as a REST catalog, on loopback. Needs $(SHARED), and micromamba or WEED.
integration-lakehouse: $(WEED)
	go test -tags integration ./cmd/prism -count 1 -run Integration -v -weed $(abspath $(WEED)) -lakehouse $(abspath $(SHARED))/lakehouse

# Starts Trino on loopback, compares its charts with local ones, times three large ones, and stops it. Needs $(SHARED), Java 17, and micromamba or TRINO.
.PHONY: integration-trino
integration-trino: build $(TRINO)
	go build -o bin/differential ./bench/differential
	go test -tags integration ./source/trino -count 1 -timeout 90m -v -run 'Integration($(ONLY))' -trino $(abspath $(TRINO)) -corpus $(abspath $(SHARED))/vega-lite/examples

.cache/trino/opt/trino-server:
	micromamba create -y -p $(CURDIR)/.cache/trino -c conda-forge trino-server=434 --no-deps

.cache/weed/bin/weed:
	micromamba create -y -p $(CURDIR)/.cache/weed -c conda-forge seaweedfs=4.18

# Needs $(SHARED) and Python 3.11.
paimon: build
	python3 $(SHARED)/tools/check.py paimon bin/prism $(SHARED)/lakehouse/paimon '$(ONLY)'
	go test -tags conformance ./source/paimon -run Samples -tables $(abspath $(SHARED))/lakehouse/paimon

# Needs $(SHARED), node, npm and Liberation Sans. FLAGS=-shrink cuts each miss down to a small spec.
differential: build $(REFERENCE)/node_modules
	go build -C $(SHARED)/tools/conform -o $(CURDIR)/bin/conform .
	rm -rf .cache/differential
	go run ./bench/differential -reference $(REFERENCE) -seed $(SEED) -n $(SPECS) -min $(DIFFERENTIAL_FLOOR) $(FLAGS)

.cache/reference/node_modules:
	mkdir -p $(@D)
	install -m 644 $(SHARED)/tools/reference/package.json $(SHARED)/tools/reference/reference.js $(@D)
	cd $(@D) && npm install --no-audit --no-fund

# Compares each example's PNG and PDF with another rasteriser's picture of its SVG. Needs $(SHARED), rsvg-convert, pdftoppm and Liberation Sans.
rasters: build
	go test -tags conformance ./render -run RastersAgree -v -timeout 30m -corpus $(abspath $(SHARED))/vega-lite/examples -prism $(CURDIR)/bin/prism

# Needs micromamba, or PYTHON set to an interpreter that has the peers.
bench: build $(PYTHON)
	$(PYTHON) bench/race.py bin/prism $(RACE_DATA) '$(ONLY)'

# After bench: the same scans on one core and on two, beside a mere read of their columns.
.PHONY: bench-scale
bench-scale: build $(PYTHON)
	go build -o bin/floor ./bench/floor
	$(PYTHON) -B bench/scale.py bin/prism bin/floor $(RACE_DATA)

# Draws every example in one run, beside a warm vl-convert. Needs $(SHARED) and what bench does.
.PHONY: bench-corpus
bench-corpus: build $(PYTHON)
	$(PYTHON) -B bench/corpus.py bin/prism $(SHARED)/vega-lite/examples

# Times a small chart in process, beside a warm vl-convert. Needs what bench does.
.PHONY: bench-warm
bench-warm: $(PYTHON)
	go build -o bin/warm ./bench/warm
	$(PYTHON) -B bench/warm.py bin/warm

# Appends 10 million rows, and checks the memory taken, a chart's time, and that DuckDB reads them. Needs what bench does.
bench-catalog: build $(PYTHON)
	$(PYTHON) bench/catalog.py bin/prism .cache/catalog

.cache/peers/bin/python:
	micromamba create -y -p $(CURDIR)/.cache/peers -c conda-forge python=3.11 vl-convert-python=1.9.0 vegafusion=2.0.3 python-duckdb pyarrow

# Runs the golden tests on arm64, reads that build for fused instructions, and compares its pictures with this machine's.
# Needs Linux and qemu-user. If $(SHARED) is there, its examples are compared too.
QEMU ?= qemu-aarch64
.PHONY: arm64
arm64: build
	CGO_ENABLED=0 GOARCH=arm64 go build -trimpath -o bin/prism-arm64 ./cmd/prism
	CGO_ENABLED=0 GOARCH=arm64 go test -trimpath -exec '$(QEMU)' . ./examples/dashboard ./source/trino ./internal/portable -run 'Golden|Pinned|Exact|KnownValues'
	go test -tags integration ./internal/portable -count 1 -v -timeout 60m -run Machines \
		-native $(CURDIR)/bin/prism -arm64 $(CURDIR)/bin/prism-arm64 -emulator '$(QEMU)' -corpus '$(abspath $(wildcard $(SHARED)/vega-lite/examples))'
