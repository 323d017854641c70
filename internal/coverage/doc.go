// Package coverage holds tests, and nothing that the program links. The main one takes Vega-Lite's
// JSON Schema and accounts for every property in it: changing it changes a picture,
// or docs/vega-lite.md lists it as without effect or as refused. Run it with "make conformance".
package coverage
