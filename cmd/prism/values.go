package main

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/prism/prism/limits"
)

// valueType is what some flags take. A value is checked as it is parsed, so no command sees a bad one.
type valueType[T any] struct {
	name    string
	needs   string // completes "--flag needs"
	parse   func(string) (T, bool)
	choices []string
}

var (
	aCount = valueType[int]{name: "count", needs: "a whole number, 0 or more", parse: func(text string) (int, bool) {
		n, err := strconv.Atoi(text)
		return n, err == nil && n >= 0
	}}
	aSeed = valueType[uint64]{name: "count", needs: "a whole number, 0 or more", parse: func(text string) (uint64, bool) {
		n, err := strconv.ParseUint(text, 10, 64)
		return n, err == nil
	}}
	aNumber = valueType[float64]{name: "number", needs: "a number above zero", parse: func(text string) (float64, bool) {
		x, err := strconv.ParseFloat(text, 64)
		return x, err == nil && x > 0 && !math.IsInf(x, 0)
	}}
	aDuration = valueType[time.Duration]{name: "duration", needs: "a duration above zero, such as 30s, 5m or 24h", parse: func(text string) (time.Duration, bool) {
		d, err := time.ParseDuration(text)
		return d, err == nil && d > 0
	}}
	aSize = valueType[int64]{name: "size", needs: "a size such as 512MiB", parse: func(text string) (int64, bool) {
		var l limits.Limits
		err := l.Set(limits.Memory, text)
		return l.Memory, err == nil
	}}
	aTime = valueType[time.Time]{name: "time", needs: "a time such as 2026-03-31T12:00:00Z, or a date", parse: func(text string) (time.Time, bool) {
		at, err := time.Parse(time.RFC3339, text)
		if err != nil {
			at, err = time.Parse(time.DateOnly, text)
		}
		return at, err == nil
	}}
	aText = valueType[string]{name: "string", parse: func(text string) (string, bool) { return text, true }}
)

// oneOf takes any of some words, in either case.
func oneOf(choices ...string) valueType[string] {
	return valueType[string]{name: "choice", needs: either(choices), choices: choices, parse: func(text string) (string, bool) {
		text = strings.ToLower(text)
		return text, slices.Contains(choices, text)
	}}
}

// either returns "a, b or c".
func either(words []string) string {
	last := len(words) - 1
	return strings.Join(words[:last], ", ") + " or " + words[last]
}

// orNone also takes 0, and gives -1 for it: the library takes a zero for its default, and less than that for none.
func orNone[T ~int | ~int64](t valueType[T]) valueType[T] {
	return valueType[T]{name: t.name, needs: t.needs + ", or 0", parse: func(text string) (T, bool) {
		if x, err := strconv.ParseFloat(strings.TrimRight(text, "smh"), 64); err == nil && x == 0 {
			return -1, true
		}
		return t.parse(text)
	}}
}

// optional leaves a nil for a flag that is not given.
func optional[T any](t valueType[T]) valueType[*T] {
	return valueType[*T]{name: t.name, needs: t.needs, parse: func(text string) (*T, bool) {
		v, ok := t.parse(text)
		return &v, ok
	}}
}

// define adds a flag, whose default is written as a user would write it, or is empty.
func (t valueType[T]) define(flags *pflag.FlagSet, into *T, name, initial, usage string) {
	if initial != "" {
		*into, _ = t.parse(initial)
	}
	flags.Var(&flagValue[T]{t, into, initial}, name, usage)
}

type flagValue[T any] struct {
	valueType[T]
	into *T
	text string
}

func (v *flagValue[T]) String() string { return v.text }
func (v *flagValue[T]) Type() string   { return v.name }

func (v *flagValue[T]) Set(text string) error {
	parsed, ok := v.parse(text)
	if !ok {
		return errors.New(v.needs)
	}
	*v.into, v.text = parsed, text
	return nil
}

// choicesOf returns the words that a flag takes, or nil if it takes any.
func choicesOf(f *pflag.Flag) []string {
	if v, ok := f.Value.(*flagValue[string]); ok {
		return v.choices
	}
	return nil
}
