//go:build integration

package main

// exhaustive asks for the long form of each test.
const exhaustive = true
