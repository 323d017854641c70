//go:build integration

package catalog_test

// exhaustive asks for the long form of each test.
const exhaustive = true
