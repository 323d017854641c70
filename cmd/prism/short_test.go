//go:build !integration

package main

// exhaustive asks for the long form of each test, which make integration runs.
const exhaustive = false
