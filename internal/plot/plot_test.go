package plot

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/prism/prism"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/internal/expr"
	"github.com/prism/prism/source"
)

// csv returns a header and n rows.
func csv(header string, n int, row func(i int) string) string {
	lines := []string{header}
	for i := range n {
		lines = append(lines, row(i))
	}
	return strings.Join(lines, "\n") + "\n"
}

// orders has three rows for each of 40 days.
var orders = csv("day,region,amount,price,customer,year", 120, func(i int) string {
	return fmt.Sprintf("2025-%02d-%02d,%s,%d,%.2f,c%d,%d", 1+i/30, 1+i/3%10, [...]string{"East", "North", "West"}[i%3], 10+i*37%90+i%3*50, 1.5+float64(i*13%41)/4, i%70, 2010+i%8)
})

const awkward = `unit price,ms [p50],a:b,"it's ""q""",a.b,sum(x),back\slash
1.5,10.5,u,k,3.5,4.5,p
2.5,20.5,v,l,4.5,5.5,q
`

// fixture is a file, and an engine that reads it.
type fixture struct {
	*testing.T
	name   string
	engine *prism.Engine
	data   Data
}

func open(t *testing.T, content string) fixture {
	t.Helper()
	f := fixture{T: t, name: "rows.csv"}
	if strings.HasPrefix(content, "{") {
		f.name = "rows.json"
	}
	f.engine = prism.New(prism.WithFS(fstest.MapFS{f.name: {Data: []byte(content)}}))
	var err error
	if f.data, err = Open(t.Context(), source.Settings{}, func(s source.Settings) (source.Source, error) { return f.engine.OpenSource(t.Context(), f.name, s) }); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = f.data.Source.Close() })
	f.data.Env = expr.Env{Zone: calendar.UTC}
	return f
}

func request(args ...string) (r Request) {
	flags := map[string]*string{"-x": &r.X, "-y": &r.Y, "--color": &r.Color, "--size": &r.Size, "--facet": &r.Facet, "--mark": &r.Mark, "--sort": &r.Sort, "--title": &r.Title}
	for i := 0; i < len(args); i += 2 {
		switch args[i] {
		case filterFlag:
			r.Filters = append(r.Filters, args[i+1])
		case "--top":
			r.Top, _ = strconv.Atoi(args[i+1])
		default:
			*flags[args[i]] = args[i+1]
		}
	}
	return r
}

// draw returns the spec that some flags give, and its picture. The spec must draw with no warning, and the same from JSON.
func (f fixture) draw(args ...string) (spec, svg string) {
	f.Helper()
	c, err := Choose(f.Context(), f.data, request(args...))
	if err != nil {
		f.Fatalf("%q: %v", args, err)
	}
	for _, file := range []string{"chart.json", "chart.yaml"} {
		text, _, err := c.Saved(file, f.name)
		if err != nil {
			f.Fatal(err)
		}
		chart, err := f.engine.Compile(text)
		if err != nil {
			f.Fatalf("%q: %v in\n%s", args, err, text)
		}
		var out bytes.Buffer
		if warnings, err := chart.Render(f.Context(), &out); err != nil || len(warnings) > 0 {
			f.Fatalf("%q: %v %v in\n%s", args, err, warnings, text)
		}
		if svg != "" && svg != out.String() {
			f.Errorf("%q: JSON and YAML draw different charts", args)
		}
		spec, svg = string(text), out.String()
	}
	return spec, svg
}

func TestASpecIsShort(t *testing.T) {
	const want = `data: {url: rows.csv}
mark: {type: line, point: true}
width: 560
height: 320
encoding:
  x: {field: day, timeUnit: yearmonth}
  y: {field: amount, aggregate: sum}
  color: {field: region}
`
	if got, _ := open(t, orders).draw("-x", "yearmonth(day)", "-y", "sum(amount)", "--color", "region"); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestChoices(t *testing.T) {
	f := open(t, orders)
	for args, wants := range map[string][]string{
		"-x price":                              {"mark: bar", "x: {field: price, bin: {maxbins: 20}}", "y: {aggregate: count}"},
		"-x bin(price,5)":                       {"bin: {maxbins: 5}"},
		"-y region":                             {"mark: bar", "x: {aggregate: count}", "sort: -x"},
		"-x day -y amount":                      {"mark: line", "y: {field: amount, aggregate: sum}"},
		"-x day -y price":                       {"mark: line", "y: {field: price, aggregate: mean}"},
		"-x day -y price --color region":        {"mark: line", "y: {field: price, type: quantitative}"},
		"-x region -y amount":                   {"mark: bar", "sort: -y", "aggregate: sum"},
		"-x price -y amount --size year":        {"mark: circle", "size: {field: year"},
		"-x year -y mean(price)":                {"type: line", "axis: {format: d"},
		"-x year:O -y mean(price)":              {"mark: bar", "x: {field: year, type: ordinal"},
		"-x year:O -y price --color region":     {"xOffset: {field: region}"},
		"-x month(day) -y region":               {"mark: rect", "color: {aggregate: count}"},
		"-x region -y amount --mark pie":        {"mark: arc", "theta: {field: amount, aggregate: sum}"},
		"-x price --facet region --title Costs": {"facet: {field: region}", "title: Costs"},
		"-x region -y amount --sort -price":     {"sort: {op: median, field: price, order: descending}"},
		"-x region -y amount --sort none":       {"sort: null"},
		"-x price --filter region=='East'":      {"filter: datum.region=='East'"},
		"-y customer":                           {"Only the 30 of 70 values of customer", "datum.rank <= 30"},
		"-x price -y amount --color customer":   {"The 9 commonest of 70 values of customer; the rest are Other"},
	} {
		spec, _ := f.draw(strings.Fields(args)...)
		for _, want := range wants {
			if !strings.Contains(spec, want) {
				t.Errorf("%s: no %q in\n%s", args, want, spec)
			}
		}
	}
}

func TestEveryMarkSorts(t *testing.T) {
	f := open(t, orders)
	for mark := range strings.FieldsSeq(strings.Replace(Marks, "rect", "", 1)) { // its cells would be bins of the number
		_, svg := f.draw("-x", "region", "-y", "amount", "--mark", mark, "--sort", "-y")
		if west, north, east := strings.Index(svg, ">West<"), strings.Index(svg, ">North<"), strings.Index(svg, ">East<"); west < 0 || west > north || north > east {
			t.Errorf("%s: the labels are at %d, %d and %d", mark, west, north, east)
		}
	}
}

func TestAwkwardNames(t *testing.T) {
	f := open(t, awkward)
	for _, column := range f.data.Source.Schema().Names() {
		for _, field := range []string{column, column + ":N", "distinct(" + column + ")"} {
			_, svg := f.draw("-x", field, "--filter", "isValid(`"+column+"`)")
			if svg = strings.NewReplacer("&quot;", `"`, "&#39;", "'", "&#34;", `"`).Replace(svg); !strings.Contains(svg, column+"<") && !strings.Contains(svg, column+" (binned)<") {
				t.Errorf("the chart of %s has no such title", field)
			}
			if !strings.Contains(svg, `aria-roledescription="bar"`) {
				t.Errorf("the chart of %s has no bar", field)
			}
		}
	}
}

func TestRowsInsideADocument(t *testing.T) {
	spec, _ := open(t, `{"tags": [{"t": 1}], "items": [{"p": {"n": 1.5}}, {"p": {"n": 2.5}}]}`).draw("-x", "p.n")
	if !strings.Contains(spec, "property: items") {
		t.Error(spec)
	}
}

func TestMistakes(t *testing.T) {
	f := open(t, orders)
	for args, want := range map[string]string{
		"-x amont":            `-x: the data has no column "amont"; did you mean "amount"?`,
		"-y sum(Price)":       `-y: the data has no column "Price"; did you mean "price"?`,
		"-x summ(price)":      `-x: there is no function "summ"; did you mean "sum"?`,
		"-x price:Z":          `-x: there is no type "Z"`,
		"-x mean(region)":     `-x: mean needs numbers, but "region" holds values such as "East"`,
		"-x year(price)":      `-x: year needs times`,
		"-x bin(day)":         `-x: bin needs numbers, but "day" holds times`,
		"-x price --mark lin": `--mark: there is no mark "lin"; did you mean "line"?`,
		"-x region -y mean(price) --mark arc --size year:N": `--size: the mark arc has no size`,
		"--facet region":                      `--facet: a chart also needs -x or -y`,
		"-x price -y amount --sort x":         `--sort: neither -x nor -y is a category`,
		"-x price --filter regin=='East'":     `--filter: the data has no column "regin"; did you mean "region"?`,
		"-x price --filter region=='Est'":     `--filter: none of the 120 rows passes; did you mean the text "East"?`,
		"-x price --filter day>='2026-01-01'": `--filter: none of the 120 rows passes`,
	} {
		_, err := Choose(t.Context(), f.data, request(strings.Fields(args)...))
		if problems := diag.From(err, diag.InternalError, ""); len(problems) != 1 || !strings.HasPrefix(problems[0].Message+"; "+problems[0].Hint, want) {
			t.Errorf("%s: got %v, want %s", args, err, want)
		}
	}
}

func TestSavedLocations(t *testing.T) {
	c, err := Choose(t.Context(), open(t, orders).data, Request{X: "price"})
	if err != nil {
		t.Fatal(err)
	}
	for location, want := range map[string]string{
		"data/a.csv":                       "data: {url: ../data/a.csv}",
		"table:sales@q1":                   "data: {table: sales, ref: q1}",
		"https://example.com/a.csv?key=hi": "data: {name: rows}",
	} {
		if text, _, err := c.Saved("charts/a.vl.yaml", location); err != nil || !strings.HasPrefix(string(text), want+"\n") {
			t.Errorf("%s: %v\n%s", location, err, text)
		}
	}
}

func TestNullsPassNoOrderedComparison(t *testing.T) {
	for _, content := range []string{"k,n\na,1\na,50\na,\na,NA\n", `{"rows": [{"k": "a", "n": 1}, {"k": "a", "n": 50}, {"k": "a", "n": null}, {"k": "a"}]}`} {
		f := open(t, content)
		for filter, want := range map[string]int64{
			"n < 46": 1, "!(n >= 46)": 1, "46 > n * 2 && k == 'a'": 1, "inrange(n, [0, 46])": 1, "n < 46 || !isValid(n)": 3, "(n || 0) < 46": 3,
		} {
			spec, svg := f.draw("-x", "k", "--filter", filter)
			listed, err := Describe(t.Context(), f.data, []string{filter})
			if err != nil || listed.Rows != want || !strings.Contains(svg, fmt.Sprintf(`Count of Records: %d"`, want)) {
				t.Errorf("%s does not keep %d rows: %v in\n%s", filter, want, err, spec)
			}
		}
	}
}

func TestMeansAreNotStacked(t *testing.T) {
	f := open(t, orders)
	for args, want := range map[string]bool{
		"-x year:O -y mean(price) --size region":                  true,
		"-x year:O -y price --size region":                        true,
		"-x region -y mean(price) --color price:Q":                true,
		"-x region -y mean(price) --color year:N --size customer": true,
		"-x mean(price) --size region":                            true,
		"-x year:O -y sum(amount) --size region":                  false,
		"-x region -y mean(price) --color price":                  false,
	} {
		if spec, _ := f.draw(strings.Fields(args + " --mark bar")...); strings.Contains(spec, "stack: null") != want {
			t.Errorf("%s gives\n%s", args, spec)
		}
	}
}

func TestIDsKeepTheirSpelling(t *testing.T) {
	const long = "123456789012345678"
	f := open(t, "k,id\na,007\na,007\na,7\na,003\na,003\na,"+long+"1\na,"+long+"1\na,"+long+"2\n")
	all, err := Describe(t.Context(), f.data, nil)
	if err != nil {
		t.Fatal(err)
	}
	if id := all.Column("id"); id.Distinct() != 5 || valueRange(id) != "003 to "+long+"2" {
		t.Errorf("%d values, %s", id.Distinct(), valueRange(id))
	}
	spec, svg := f.draw("-x", "k", "--color", "id", "--top", "3")
	for _, label := range []string{"003", "007", long + "1", "Other"} {
		if !strings.Contains(svg, "Count of Records: 2; id: "+label+`"`) {
			t.Errorf("%s does not have two rows in\n%s", label, spec)
		}
	}
}

func TestRangesKeepCentsAndZeros(t *testing.T) {
	f := open(t, `{"rows": [{"shop": "001", "n": 0.123456789}, {"shop": "012", "n": 216859.61}]}`)
	all, err := Describe(t.Context(), f.data, nil)
	if err != nil {
		t.Fatal(err)
	}
	if shop, n := valueRange(all.Column("shop")), valueRange(all.Column("n")); shop != "001 to 012" || n != "0.1234568 to 216859.61" {
		t.Errorf("got %s and %s", shop, n)
	}
}

func TestPercentagesGetARecipe(t *testing.T) {
	_, err := Choose(t.Context(), open(t, "k;off\na;14,0%\nb;6,5%\n").data, request("-y", "mean(off)"))
	if got := diag.From(err, diag.PlotBadFlag, ""); len(got) != 1 || !strings.Contains(got[0].Hint, "parseFloat(replace(datum.off, ',', '.')) / 100") {
		t.Errorf("got %v", got)
	}
}
