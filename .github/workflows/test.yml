name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        go: ['1.26.0', stable] # the oldest that go.mod admits, and the newest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: ${{ matrix.go }}
      - run: go mod tidy -diff
      - run: go test ./...

  # Windows and macOS get their code and tests compiled and vetted, but not run.
  vet:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: stable
      - run: GOOS=windows GOARCH=amd64 go vet ./...
      - run: GOOS=darwin GOARCH=arm64 go vet ./...
