// Package limits holds every cap on what one render may read, hold and draw.
//
// A stage calls [Limits.Check] before it takes the memory, and gets a
// diagnostic that names the limit and says how to raise it.
package limits

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/prism/prism/diag"
)

// Limits caps one render. A zero field means that field's default.
type Limits struct {
	Spec      int64 // bytes of a spec, with YAML aliases expanded
	Depth     int64 // nesting of a spec or an expression
	Rows      int64 // rows of one table held in memory; a streamed scan has no cap
	Memory    int64 // bytes held by one render
	Expansion int64 // growth of compressed text or YAML aliases, once past [ExpansionFloor]
	Marks     int64 // marks in one chart
	Domain    int64 // discrete values, bins or ticks on one scale
	Views     int64 // views and facet panels
	Pixels    int64 // pixels of a PNG
}

// ExpansionFloor is the size in bytes below which any growth is allowed.
const ExpansionFloor = 64 << 20

// Name is a limit's name, as the command line spells it.
type Name string

// The names of the fields of [Limits].
const (
	Spec      Name = "spec"
	Depth     Name = "depth"
	Rows      Name = "rows"
	Memory    Name = "memory"
	Expansion Name = "expansion"
	Marks     Name = "marks"
	Domain    Name = "domain"
	Views     Name = "views"
	Pixels    Name = "pixels"
)

// Names lists every limit.
func Names() []Name {
	return []Name{Spec, Depth, Rows, Memory, Expansion, Marks, Domain, Views, Pixels}
}

// Default returns the limits for specs that the caller trusts.
func Default() Limits {
	return Limits{
		Spec: 256 << 20, Depth: 200, Rows: 50e6, Memory: 4 << 30, Expansion: 500,
		Marks: 10e6, Domain: 200_000, Views: 20_000, Pixels: 256e6,
	}
}

// Tight returns limits for specs that arrive from other people.
func Tight() Limits {
	return Limits{
		Spec: 8 << 20, Depth: 100, Rows: 5e6, Memory: 512 << 20, Expansion: 100,
		Marks: 500_000, Domain: 20_000, Views: 2_000, Pixels: 32e6,
	}
}

func (l *Limits) field(name Name) *int64 {
	switch name {
	case Spec:
		return &l.Spec
	case Depth:
		return &l.Depth
	case Rows:
		return &l.Rows
	case Memory:
		return &l.Memory
	case Expansion:
		return &l.Expansion
	case Marks:
		return &l.Marks
	case Domain:
		return &l.Domain
	case Views:
		return &l.Views
	case Pixels:
		return &l.Pixels
	}
	return nil
}

// Get returns the named limit, or its default if the field is zero. An unknown name has the limit 0.
func (l Limits) Get(name Name) int64 {
	switch f := l.field(name); {
	case f == nil:
		return 0
	case *f > 0:
		return *f
	}
	return *defaults.field(name)
}

var defaults = Default()

// Set changes the named limit to a value such as "5000", "1e8" or "512MiB".
func (l *Limits) Set(name Name, value string) error {
	f := l.field(name)
	if f == nil {
		return fmt.Errorf("there is no limit %q; the limits are %v", name, Names())
	}
	n, ok := parseAmount(value)
	if !ok {
		return fmt.Errorf("the limit %s needs a positive amount such as 5000, 1e8 or 512MiB, not %q", name, value)
	}
	*f = n
	return nil
}

// Check returns an error if n is over the named limit. What says what is being counted,
// as in "the sequence's rows". The amount is a float64 so that products cannot overflow.
func (l Limits) Check(name Name, n float64, at diag.Pointer, what string) error {
	limit := l.Get(name)
	if !(n > float64(limit)) {
		return nil
	}
	code := diag.LimitExceeded
	if name == Rows {
		code = diag.ResolveTooManyRows
	}
	return diag.Errorf(code, at, "%s would come to %s, over the %s limit of %s", what, amount(name, n), name, amount(name, float64(limit))).
		WithHint("if that is intended, raise it with --limit %s=VALUE, or in limits.Limits", name)
}

func parseAmount(s string) (int64, bool) {
	factor := 1.0
	s = strings.ToLower(strings.TrimSpace(s))
	for i, prefix := range []string{"k", "m", "g", "t"} {
		if rest, ok := strings.CutSuffix(s, prefix+"ib"); ok {
			s, factor = rest, math.Ldexp(1, 10*(i+1))
			break
		}
		if rest, ok := strings.CutSuffix(strings.TrimSuffix(s, "b"), prefix); ok {
			s, factor = rest, math.Pow10(3*(i+1))
			break
		}
	}
	n, err := strconv.ParseFloat(strings.TrimSpace(s), 64)
	n *= factor
	return int64(n), err == nil && n >= 1 && n < 1<<63
}

func amount(name Name, n float64) string {
	switch {
	case n >= 1e18:
		return strconv.FormatFloat(n, 'g', 3, 64)
	case name != Spec && name != Memory:
		return strconv.FormatFloat(math.Ceil(n), 'f', 0, 64)
	case n < 1<<20:
		return fmt.Sprintf("%.0f bytes", n)
	}
	return fmt.Sprintf("%.1f MiB", n/(1<<20))
}
