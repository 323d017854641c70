package server

import (
	"math"
	"slices"
	"strconv"

	"github.com/prism/prism"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/table"
)

// openParameters returns those that a query may set.
func openParameters(chart *prism.Chart, g Grant) []prism.Parameter {
	return slices.DeleteFunc(chart.Parameters(), func(p prism.Parameter) bool { return p.Bind.IsNull() || g.fixes(p.Name) })
}

// paramValue returns the value that some text stands for. The engine reads a string as the type that the spec declares.
func paramValue(open []prism.Parameter, name, text string) (table.Value, error) {
	i := slices.IndexFunc(open, func(p prism.Parameter) bool { return p.Name == name })
	if i < 0 {
		d := diag.Errorf(diag.CompileUnknownParam, "", "the chart has no parameter %q that a query may set", name).WithHint(`only a parameter with a "bind" can be set`)
		names := make([]string, len(open))
		for i, p := range open {
			names[i] = p.Name
		}
		if near, ok := diag.Nearest(name, names); ok {
			d = d.WithHint("did you mean %q?", near)
		}
		return table.Null(), d
	}
	p := open[i]
	if p.Selection {
		return selectionValue(p, text)
	}
	return inputValue(p.Name, p.Bind, p.Value, text)
}

// inputValue holds text to what an input can give: one of its options, a number in its range, or a tick. The initial value is always allowed.
func inputValue(name string, input, initial table.Value, text string) (table.Value, error) {
	refuse := func(format string, args ...any) (table.Value, error) {
		return table.Null(), diag.Errorf(diag.CompileBadParam, "", "the parameter %q cannot be set to %q", name, text).WithHint(format, args...)
	}
	parsed, err := table.ParseJSON([]byte(text))
	if err != nil || text == "" {
		parsed = table.String(text)
	}
	switch options := input.Get("options"); {
	case options.Kind() == table.KindList:
		choices := options.Items()
		if !initial.IsNull() {
			choices = append(slices.Clip(choices), initial)
		}
		// Text is tried first, so that an option "1" or "null" can be chosen.
		for _, given := range []table.Value{table.String(text), parsed} {
			if i := slices.IndexFunc(choices, given.Equal); i >= 0 {
				return choices[i], nil
			}
		}
		return refuse("its options are %s", options.AppendJSON(nil))
	case initial.Kind() == table.KindString && text == initial.Str():
		return initial, nil
	}
	switch input.Get("input").Str() {
	case "range", "number":
		x, err := strconv.ParseFloat(text, 64)
		least, most := input.Get("min"), input.Get("max")
		switch {
		case err != nil || math.IsNaN(x) || math.IsInf(x, 0):
			return refuse("give it a number")
		case parsed.Equal(initial):
		case least.IsNumber() && x < least.Float():
			return refuse("give it %v or more", least)
		case most.IsNumber() && x > most.Float():
			return refuse("give it %v or less", most)
		}
		if parsed.IsNumber() { // an integer past 2^53 stays exact
			return parsed, nil
		}
		return table.Float(x), nil
	case "checkbox":
		ticked, err := strconv.ParseBool(text)
		if err != nil {
			return refuse("give it true or false")
		}
		return table.Bool(ticked), nil
	}
	return table.String(text), nil
}

// selectionValue reads what is selected: null for nothing, a value, a list of them, or an object with a value for each field.
func selectionValue(p prism.Parameter, text string) (table.Value, error) {
	if p.Bind.Kind() != table.KindObject {
		return table.String(text), nil
	}
	given, _ := table.ParseJSON([]byte(text)) // other text is a bare value
	initial := p.Value
	if initial.Kind() == table.KindList {
		initial = initial.Index(0)
	}
	if given.Kind() != table.KindObject {
		input := p.Bind
		if input.Len() == 1 && input.Items()[0].Kind() == table.KindObject {
			input = input.Items()[0]
		}
		if initial.Kind() == table.KindObject && initial.Len() == 1 {
			initial = initial.Items()[0]
		}
		if text == "" || text == "null" {
			return table.Null(), nil
		}
		if given.Kind() != table.KindList {
			return inputValue(p.Name, input, initial, text)
		}
		_, err := checkEach(p.Name, given, func(int) (table.Value, table.Value) { return input, initial })
		return given, err
	}
	return checkEach(p.Name, given, func(i int) (table.Value, table.Value) {
		field := given.Keys()[i]
		if input := p.Bind.Get(field); input.Kind() == table.KindObject {
			return input, initial.Get(field)
		}
		return p.Bind, initial.Get(field)
	})
}

// checkEach holds each item of a list or an object to its input.
func checkEach(name string, given table.Value, inputOf func(i int) (input, initial table.Value)) (table.Value, error) {
	for i, item := range given.Items() {
		text := item.Str()
		if item.Kind() != table.KindString {
			text = string(item.AppendJSON(nil))
		}
		input, initial := inputOf(i)
		if _, err := inputValue(name, input, initial, text); err != nil && !item.IsNull() {
			return table.Null(), err
		}
	}
	return given, nil
}
