// Package plan turns sources into the tables and values that a chart needs.
//
// A graph of nodes goes in, built by compile. An [Executor] is given all its
// roots at once, and is then asked for them one by one. Tables come out, in
// data space. They are the same to the last bit whatever the number of workers,
// the optimiser's rules or the state of the cache. Nodes follow Vega's
// transforms, down to what they make of null, NaN and empty groups.
//
// # Adding a node
//
// A node is a struct in a file of its own. Its describe method says what it
// reads and writes, and spells its settings; merging, projection, caching and
// [Executor.Explain] all follow from that. It then runs in one of three ways:
//
//   - A transformer takes a whole table and returns one. See Sort and Stack.
//   - A mapper works on each row alone, so it can run on the batches of a scan. See Filter.
//   - A reducer folds batches into partial results that merge. See Aggregate.
//
// Each is handed a call (call.go), which binds fields, groups and sorts rows,
// builds tables, checks limits and collects warnings. The machinery is in
// internal/group, internal/order, internal/reduce and internal/numeric.
package plan
