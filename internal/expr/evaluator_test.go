package expr

import (
	"errors"
	"slices"
	"testing"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/table"
)

func TestDifferencesFromJavaScript(t *testing.T) {
	nested := func(v table.Value) table.Value { return table.Object([]string{"x"}, []table.Value{v}) }
	batch := mustTable(t, []string{"day", "code", "id", "a.b", "o"},
		table.ColumnOf(table.Date(18263), table.Date(18262)),
		table.ColumnOf(table.Int(7).Spelled("007"), table.Int(1900)),
		table.ColumnOf(table.Int(1<<53), table.Int(1<<53+1)),
		table.ColumnOf(table.Int(1), table.Blank()),
		table.ColumnOf(nested(table.Int(3)), table.Null()))
	for text, want := range map[string]string{
		"[date(datum.day), utcdate(datum.day), hours(datum.day)]": "[[2,2,0],[1,1,0]]",
		"datum.day == '2020-01-02'":                               "[true,false]",
		"datum.day < datetime(2020, 0, 2)":                        "[false,true]",
		"toDate('2020-01-02') === time(datum.day)":                "[true,false]",
		"datum.day + ''":                                          `["2020-01-02","2020-01-01"]`,
		"datum.code + 1":                                          "[8,1901]",
		"'#' + datum.code + length(datum.code)":                   `["#0073","#19004"]`,
		"datum.code === '1900' && year(datum.code)":               "[false,1900]",
		"indexof(['007'], datum.code)":                            "[0,-1]",
		"datum.id == 9007199254740993":                            "[false,true]",
		"datum.a.b == '' && datum.a.b == null":                    "[false,true]",
		"datum.o.x":                                               "[3,undefined]",
		"datum['c' + 'ode'] * 2":                                  "[14,3800]",
		"merge(datum).o":                                          "[{x:3},null]",
		"datum.absent":                                            "[undefined,undefined]",
		"rgb(datum.code, 0, 0)":                                   `["rgb(7, 0, 0)","rgb(255, 0, 0)"]`,
	} {
		c, err := mustParse(t, text).Evaluator(&Env{Zone: newYork(t)}).Column(batch, 0)
		if err != nil || cells(c) != want {
			t.Errorf("%s = %s, %v; want %s", text, cells(c), err, want)
		}
	}
}

// doubling is a scope with the scale "x", which doubles, and the data set "d".
type doubling struct {
	Values
	rows *table.Table
}

func (doubling) Apply(v table.Value) table.Value  { return table.Float(2 * v.Float()) }
func (doubling) Invert(v table.Value) table.Value { return table.Float(v.Float() / 2) }
func (doubling) Domain() []table.Value            { return pair(0, 1).Items() }
func (doubling) Range() []table.Value             { return pair(0, 2).Items() }
func (doubling) Bandwidth() float64               { return 5 }

var errBroken = errors.New("broken")

func (s doubling) Scale(name string) (Scale, error) {
	switch name {
	case "x":
		return s, nil
	case "broken":
		return nil, errBroken
	}
	return nil, nil
}

func (s doubling) Data(string) (*table.Table, error) { return s.rows, nil }

func TestScope(t *testing.T) {
	env := &Env{Scope: doubling{Values{"width": table.Int(4)}, mustTable(t, []string{"k"}, table.Repeat(table.Int(1), 2))}}
	v, err := mustParse(t, `[scale('x', width), invert(copy('x'), datum.px), domain('x'), range('x'), bandwidth('x'),
		data('d')[1], indata('d', 'k', '1'), indata('d', 'k', 2), gradient('x', null, null, 1).stops, width || scale('broken', 1)]`).
		Evaluator(env).Datum(table.Object([]string{"px"}, []table.Value{table.Int(6)}))
	if want := "[8,3,[0,1],[0,2],5,{k:1},2,undefined,[{offset:0,color:0},{offset:1,color:2}],4]"; err != nil || show(v) != want {
		t.Errorf("got %s, %v; want %s", show(v), err, want)
	}
	if _, err := mustParse(t, "scale('broken', 1)").Eval(env); !errors.Is(err, errBroken) {
		t.Errorf("got %v, want the scope's error", err)
	}
	var d diag.Diagnostic
	if _, err := mustParse(t, "widht").Eval(env); !errors.As(err, &d) || d.Hint != `did you mean "width"?` {
		t.Errorf("got %v", err)
	}
}

func TestFaults(t *testing.T) {
	closed := make(chan struct{})
	close(closed)
	batch := mustTable(t, []string{"s"}, table.ColumnOf(table.String("ab"), table.Null(), table.Null()))
	for _, c := range []struct {
		text string
		done chan struct{}
		want []diag.Code
	}{
		{text: "isValid(datum.s) && length(datum.s) > 1"},
		{text: "datum.s == 'x' ? unknown : 0"},
		{text: "length(datum.s) > 1", want: []diag.Code{diag.ExprType}},
		{text: "scale('x', datum.s)", want: []diag.Code{diag.ExprUnknownName}},
		{text: "format(1, datum.s)", want: []diag.Code{diag.ExprArgument}},
		{text: "timeFormat(datum.s, '%K')", want: []diag.Code{diag.ExprArgument}},
		{text: "pad(datum.s, 1e9)", want: []diag.Code{diag.LimitExceeded}},
		{text: "sequence(1e12)", want: []diag.Code{diag.LimitExceeded}},
		{text: "test(/(a+)+b/, pad('', 50, 'a'))", want: []diag.Code{diag.ExprArgument}},
		{text: "datum.s", done: closed, want: []diag.Code{diag.RenderCancelled}},
	} {
		var got []diag.Code
		note := func(d diag.Diagnostic) { got = append(got, d.Code) }
		_, err := mustParse(t, c.text).Evaluator(&Env{Warn: note, Done: c.done, Limits: limits.Limits{Memory: 1 << 20}}).Select(batch, 0)
		if d := (diag.Diagnostic{}); errors.As(err, &d) {
			note(d)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", c.text, got, c.want)
		}
	}
}
