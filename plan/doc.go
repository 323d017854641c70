// Package plan turns sources into the tables and values that a chart needs.
// It is a stage of the compiler: programs use package prism.
//
// A graph of [dag.Node]s goes in, built by compile. An [Executor] is given all
// its roots at once, and is then asked for them one by one. Tables come out, in
// data space. They are the same to the last bit whatever the number of workers,
// the optimiser's rules or the state of the cache.
package plan
