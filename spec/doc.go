// Package spec reads a chart's text into typed values that remember where they were written.
//
// JSON or YAML goes into [Parse], and a [Document] comes out. Its view covers
// Vega-Lite 5 and 6 and Prism's additions. Every value then has the right type,
// every keyword is one of those allowed, and every required property is there.
// Defaults, inheritance and shorthand that spans several properties are left alone.
//
// It is a stage of the compiler: programs use package prism, or package schema to check a spec.
package spec
