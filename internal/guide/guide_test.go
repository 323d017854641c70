package guide

import (
	"context"
	"math"
	"strings"
	"testing"

	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/internal/mapping"
	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/internal/view"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/scale"
	"github.com/prism/prism/table"
)

// The positions and sizes in these tests are those that Vega 6.4 gives the same guides.

// panel builds scales whose definitions are complete.
type panel struct {
	view.Env
	t testing.TB
}

func (panel) Context() context.Context { return context.Background() }

func (p panel) Scale(s *view.Scale) mapping.Scale {
	built, err := scale.New(s.Def)
	if err != nil {
		p.t.Fatal(err)
	}
	return built
}

func (p panel) EvalRows(e *expr.Expr, rows *table.Table) table.Column {
	values := make([]table.Value, rows.Len())
	for i := range values {
		var err error
		if values[i], err = e.Evaluator(&expr.Env{}).Datum(rows.Row(i)); err != nil {
			p.t.Fatal(err)
		}
	}
	return table.ColumnOf(values...)
}

func envFor(t testing.TB) Env { return Env{Panel: panel{t: t}} }

func parse(t *testing.T, text string) *expr.Expr {
	t.Helper()
	e, err := expr.Parse(text, "", limits.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func fixed[T any](v T) view.Varying[T] { return view.Varying[T]{Value: v} }

func words(list ...string) []table.Value {
	values := make([]table.Value, len(list))
	for i, word := range list {
		values[i] = table.String(word)
	}
	return values
}

func labelFace() view.Lettering {
	return view.Lettering{Color: fixed("#000"), FontSize: fixed(10.0), Opacity: fixed(1.0)}
}

func titleFace() view.Lettering {
	return view.Lettering{Color: fixed("#000"), FontSize: fixed(11.0), Opacity: fixed(1.0), FontWeight: fixed("bold")}
}

// marksOf returns the marks in g that have a role, in the order drawn.
func marksOf(g *scene.Group, role string) (marks []*scene.Mark) {
	for _, child := range g.Children {
		switch child := child.(type) {
		case *scene.Group:
			marks = append(marks, marksOf(child, role)...)
		case *scene.Mark:
			if child.Role == role {
				marks = append(marks, child)
			}
		}
	}
	return marks
}

// shown lists the labels that are not hidden, with "|" between them and "/" between their lines.
func shown(g *scene.Group, role string) string {
	var labels []string
	for _, m := range marksOf(g, role) {
		for i := range m.Len {
			if !m.Hidden.At(i) {
				labels = append(labels, strings.Join(linesOf(m, i), "/"))
			}
		}
	}
	return strings.Join(labels, "|")
}

func near(a, b float64) bool { return math.Abs(a-b) < 0.002 }

func checkBox(t *testing.T, got, want scene.Box) {
	t.Helper()
	if !near(got.X1, want.X1) || !near(got.Y1, want.Y1) || !near(got.X2, want.X2) || !near(got.Y2, want.Y2) {
		t.Errorf("bounds = %.3f, want %v", got, want)
	}
}
