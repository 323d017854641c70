package csv

import (
	"context"
	stdcsv "encoding/csv"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/prism/prism/internal/allocs"
	"github.com/prism/prism/internal/sourcetest"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

func openText(text string, settings source.Settings, split, sample int64) (source.Source, error) {
	f := source.BytesFile(source.FileInfo{Name: "t.csv"}, []byte(text))
	return open(context.Background(), f, source.Options{Settings: settings}, split, sample)
}

func TestFilesAsSaved(t *testing.T) {
	const clean = "city:string|n:float\nKöln|1200.5\nOslo|-2"
	for name, c := range map[string]struct {
		text          string
		settings      source.Settings
		want, message string
	}{
		"clean":               {text: "city,n\nKöln,1200.5\nOslo,-2\n"},
		"mark and CRLF":       {text: "\ufeffcity,n\r\nKöln,1200.5\r\nOslo,-2"},
		"CR":                  {text: "city,n\rKöln,1200.5\rOslo,-2\r\x1a"},
		"tabs":                {text: "city\tn\nKöln\t1200.5\nOslo\t-2\n"},
		"pipes":               {text: "city|n\nKöln|1,200.5\nOslo|-2\n"},
		"semicolons":          {text: "city;n\nKöln;1.200,5\nOslo;-2,0\n"},
		"sep line":            {text: "sep=:\ncity:n\nKöln:1 200,5\nOslo:−2\n"},
		"all quoted":          {text: "\"city\",\"n\"\n\"Köln\",\"1,200.5\"\n\"\",\"\"\n\"Oslo\",\"-2\"\n"},
		"padded":              {text: " city , n\n \"Köln\" , 1200.5\nOslo  ,  -2 \n"},
		"empty rows":          {text: "\n,\ncity,n\n\nKöln,1200.5\n , \nOslo,-2\n\n"},
		"trailing separators": {text: "city,n,,\nKöln,1200.5,,\nOslo,-2,,,\n"},
		"accounts":            {text: "city,n\nKöln,\"$1,200.50\"\nOslo,($2.00)\n"},
		"euros":               {text: "city;n\nKöln;1200,5 €\nOslo;2- €\n"},
		"currency codes":      {text: "city;n\nKöln;CHF 1’200.50\nOslo;CHF -2.00\n"},
		"crowns":              {text: "city;n\nKöln;1 200,50 kr\nOslo;-2,00 kr\n"},
		"ruled":               {text: "city,n\n----,-\nKöln,1200.5\nOslo,-2\n"},
		"psql":                {text: " city |   n\n------+--------\n Köln | 1200.5\n Oslo |     -2\n"},
		"Markdown":            {text: "city | n\n:--- | ---:\nKöln | 1200.5\nOslo | -2\n"},
		"full width":          {text: "city,n\nKöln,１２００．５\nOslo,－２\n"},
		"Windows-1252":        {text: "city,n\nK\xf6ln,1200.5\nOslo,-2\n", message: "Windows-1252"},
		"title":               {text: "Visits\ncity,n\nKöln,1200.5\nOslo,-2\n", message: "line 2"},
		"padded title":        {text: "Visits;\n;\ncity;n\nKöln;1200,5\nOslo;-2\n", message: "format.skip to 2"},
		"title with a comma":  {text: "Visits, by city\n\ncity,n\nKöln,1200.5\nOslo,-2\n", message: "line 3"},
		"two marks":           {text: "\ufeff\ufeffcity,n\nKöln,1200.5\nOslo,-2\n"},
		"comments":            {text: "# Visits, by city\n# 2024\ncity,n\nKöln,1200.5\nOslo,-2\n", message: "line 3"},
		"joined files":        {text: "\ufeffcity,n\r\nKöln,1200.5\r\n\ufeffcity,n\r\nOslo,-2\r\ncity,n", message: "2 rows repeat the header and were left out, the first at line 3"},
		"skip":                {text: "a,b\nc,d\ncity,n\nKöln,1200.5\nOslo,-2\n", settings: source.Settings{Skip: new(2)}},
		"no header":           {text: "Köln 1200.5\nOslo -2\n", settings: source.Settings{Delimiter: " ", Header: []string{"city", "n"}}},

		"quotes":         {text: "a,b\n\"x,\n\"\"y\"\"\",5\" nail\n", want: "a:string|b:string\nx,\n\"y\"|5\" nail"},
		"missing":        {text: "code,n\nNA,NA\nDE,\nFR,3\n", want: "code:string|n:int\nNA|undefined\nDE|\nFR|3"},
		"missing words":  {text: "n\n1\nN/a\nNaT\n:\n#WERT!\n", want: "n:int\n1\nundefined\nundefined\nundefined\nundefined"},
		"nil account":    {text: "a,n\nx, $ 5 \ny, $ -   \n", want: "a:string|n:int\nx|5\ny|0"},
		"stray word":     {text: "a;n\nx;1,5\ny;tbd\nz;1.200\nw;NA\n", want: "a:string|n:any\nx|1.5\ny|tbd\nz|1200\nw|undefined", message: `1 value of "n" is not a number, at line 3`},
		"stray quote":    {text: "a,n\n\"x,1\n\"y\",2\n", want: "a:string|n:int\nx,1\ny\"|2", message: "text after its closing quote, at line 2"},
		"title of words": {text: "Staff\nname,role\nAda,cook\n", want: "name:string|role:string\nAda|cook", message: "line 2"},
		"prose":          {text: "name\nDoe, Jo\nRoe, Al\n", want: "name:string\nDoe, Jo\nRoe, Al"},
		"header lacking": {text: "x,3.5\ny,6\nz,9\n", want: "x:string|3.5:int\ny|6\nz|9", message: "format.header"},
		"numbered names": {text: "a,1,2\ny,6,7\nz,9,8\n", want: "a:string|1:int|2:int\ny|6|7\nz|9|8"},
		"own missing":    {text: "a,n\nx,-999\ny,3\n", settings: source.Settings{Missing: []string{"-999"}}, want: "a:string|n:int\nx|undefined\ny|3"},
		"names":          {text: ",a,a\n1,2,3\n", want: "column1:int|a:int|a_2:int\n1|2|3", message: "more than one column"},
		"header only":    {text: "a,b", want: "a:string|b:string"},
		"one column":     {text: "n\n1,5\n2,25\n", want: "n:float\n1.5\n2.25"},
		"pipe in values": {text: "tags\na|b\nc|d\n", want: "tags:string\na|b\nc|d"},
		"years":          {text: "Output,,\nland,2019,2020\nNO,1,2\n", want: "land:string|2019:int|2020:int\nNO|1|2", message: "line 2"},
		"lakh":           {text: "a\tn\nx\t1,23,456\n", want: "a:string|n:int\nx|123456"},
		"not groups":     {text: "a\tn\n1.2.3\t1,2,3\n", want: "a:string|n:string\n1.2.3|1,2,3"},
		"currencies":     {text: "a,n\nx,$1\ny,€1\n", want: "a:string|n:string\nx|$1\ny|€1"},
		"codes":          {text: "a,n\nx,USD1\ny,USD2\n", want: "a:string|n:string\nx|USD1\ny|USD2"},
		"dashes":         {text: "a,n\n-,-\ny,2\n", want: "a:string|n:int\n-|undefined\ny|2"},
		"quoted lines":   {text: "\"a,n\"\n\"x,1\"\n", want: "a,n:string\nx,1", message: "one pair of quotes"},
		"ambiguous":      {text: "a,n\nx,\"1,234\"\n", want: "a:string|n:int\nx|1234", message: "format.decimal"},
		"point in doubt": {text: "a;n\nx;1.234\n", want: "a:string|n:float\nx|1.234", message: "format.decimal"},
		"one comma":      {text: "a,n\n" + strings.Repeat("x,1.200\n", 50) + "y,\"1,5\"\n", want: "a:string|n:float\n" + strings.Repeat("x|1200\n", 50) + "y|1.5", message: "format.decimal"},
		"by neighbour":   {text: "a;n\n0,5;1.234\n", want: "a:float|n:int\n0.5|1234", message: "format.decimal"},
		"by setting":     {text: "a,n\nx,1.234\n", settings: source.Settings{Decimal: ","}, want: "a:string|n:int\nx|1234"},
		"short row":      {text: "a,b\n1,2\n3\n4,5\n", want: "a:int|b:int\n1|2\n3|\n4|5", message: "1 row has fewer cells than the header, at line 3"},
		"long rows":      {text: "a,b\r\n1,2\r\n3,4,5\r\n6,7,8\r\n", want: "a:int|b:int\n1|2\n3|4\n6|7", message: "2 rows have more cells than the header, the first at line 3"},
		"total":          {text: "a,n\nx,1\ny,2\nTotal,3\n", want: "a:string|n:int\nx|1\ny|2\nTotal|3", message: "looks like a total"},
		"units":          {text: "a,n\n,kg\nx,1\ny,2\n", want: "a:string|n:string\n|kg\nx|1\ny|2", message: "line 2"},
	} {
		if c.want == "" {
			c.want = clean
		}
		got, message := sourcetest.Print(openText(c.text, c.settings, splitSize, sampleSize))
		if got != c.want || !sourcetest.Mentions(message, c.message) {
			t.Errorf("%s: got\n%s\n%s\nwant\n%s\n%s", name, got, message, c.want, c.message)
		}
	}
}

func TestRefusals(t *testing.T) {
	for want, c := range map[string]struct {
		text     string
		settings source.Settings
	}{
		"at line 3 is never closed": {text: "a,b\n1,2\n3,\"x\n4,5\n"},
		"cannot find the header":    {text: "\"a,b\n1,2\n"},
		"is not text":               {text: strings.Repeat("\x00\x01\x02", 50)},
		"format.delimiter":          {"a", source.Settings{Delimiter: "::"}},
		"format.quote cannot":       {"a", source.Settings{Quote: new("x")}},
		"format.decimal":            {"a", source.Settings{Decimal: "x"}},
		"format.thousands":          {"a", source.Settings{Decimal: ",", Thousands: new(",")}},
	} {
		for _, size := range []int64{2, splitSize} {
			if got, message := sourcetest.Print(openText(c.text, c.settings, size, sampleSize)); got != "" || !strings.Contains(message, want) {
				t.Errorf("got %q and %q, want %q", got, message, want)
			}
		}
	}
}

func TestSpellingsSurvive(t *testing.T) {
	cells := strings.Fields("7 007 +7 1.50 1.5 .5 0.5 5. -0 0 0.0 0.0000001 1e3 100 0.30000000000000004 9007199254740993 123456789012345678901 -inf")
	s, err := openText("n\n"+strings.Join(cells, "\n"), source.Settings{}, splitSize, sampleSize)
	if err != nil {
		t.Fatal(err)
	}
	all, _, err := sourcetest.ReadAll(t.Context(), s, limits.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	for i, cell := range cells {
		v := all.Column("n").ValueAt(i)
		if needless := v.Spelling() != "" && v.Spelled("").String() == cell; v.Kind() != table.KindFloat || v.String() != cell || needless {
			t.Errorf("%s: got %s %v, spelled %q", cell, v.Kind(), v, v.Spelling())
		}
	}
}

func TestLateRowsCorrectTheGuess(t *testing.T) {
	for last, kind := range map[string]table.Kind{"2.5": table.KindFloat, "n/k": table.KindString, "\"2,5\"": table.KindFloat} {
		s, err := openText("a,n\n"+strings.Repeat("x,1\n", 200)+"x,"+last, source.Settings{}, 100, 50)
		if err != nil {
			t.Fatal(err)
		}
		req := source.Request{Columns: []string{"n"}, ValuesOnly: []string{"n"}}
		if _, err := drain(t, s, req); !errors.Is(err, source.ErrRestart) {
			t.Fatalf("%s: the first scan gave %v", last, err)
		}
		scan, err := drain(t, s, req)
		if err != nil || scan.Schema[0].Kind != kind {
			t.Fatalf("%s: the second scan gave %v, %v", last, scan.Schema, err)
		}
		if w := scan.Warnings(); kind == table.KindString && (len(w) != 1 || !strings.Contains(w[0].Message, `1 value of "n" is not a number, at line 202`)) {
			t.Errorf("got %v", w)
		}
	}
}

func drain(tb testing.TB, s source.Source, req source.Request) (*source.Scan, error) {
	scan, err := s.Scan(tb.Context(), req)
	if err != nil {
		tb.Fatal(err)
	}
	for _, split := range scan.Splits {
		if err := split(tb.Context(), func(*source.Batch) error { return nil }); err != nil {
			return scan, err
		}
	}
	return scan, nil
}

func TestAnyCutGivesTheRowsThatWereWritten(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "é", ",", "\"", "\n", "\n1,2,3\n", " ", "\t", "a longer run of plain text"}
	var text strings.Builder
	w := stdcsv.NewWriter(&text)
	records, want := [][]string{{"id", "note", "key"}}, "id:int|note:string|key:string"
	for i := range 3000 {
		note := ""
		for range random.IntN(5) {
			note += pieces[random.IntN(len(pieces))]
		}
		records = append(records, []string{fmt.Sprint(i), note, fmt.Sprint("k", i)})
		want += "\n" + strings.Join(records[i+1], "|")
	}
	if err := w.WriteAll(records); err != nil {
		t.Fatal(err)
	}
	for _, size := range []int64{7, 64, 1000, splitSize} {
		if got, message := sourcetest.Print(openText(text.String(), source.Settings{Quote: new(`"`)}, size, 500)); got != want || message != "" {
			t.Errorf("splits of %d bytes differ: %s", size, message)
		}
	}
}

func FuzzCutsAgree(f *testing.F) {
	for _, seed := range []string{"1,2\n\"x\ny\",3.5\n", "NA,\r\n,,\r\"", "\"\"\"\",(1)\n1,2,3", "\xff,\"1,5\"\n$1, 2 "} {
		f.Add(seed, uint8(3))
	}
	f.Fuzz(func(t *testing.T, text string, size uint8) {
		sourcetest.Print(openText(text, source.Settings{}, int64(size)+1, 1))
		settings := source.Settings{Delimiter: ",", Decimal: ".", Header: []string{"a", "b"}}
		text = strings.Repeat("1,2\n", 300) + text
		want, _ := sourcetest.Print(openText(text, settings, splitSize, sampleSize))
		if got, message := sourcetest.Print(openText(text, settings, int64(size)+1, 1100)); got != want {
			t.Errorf("got\n%s\n%s\nwant\n%s", got, message, want)
		}
	})
}

func scanning(tb testing.TB, rows int) allocs.Case {
	var text strings.Builder
	text.WriteString("at,region,store,amount\n")
	for i := range rows {
		fmt.Fprintf(&text, "2026-01-01 00:00:%06d,region-%d,%d,%d.%02d\n", i, i*7%12, i%5000, i%500, i%97)
	}
	s, err := openText(text.String(), source.Settings{}, splitSize, sampleSize)
	if err != nil {
		tb.Fatal(err)
	}
	return allocs.Case{Name: "text", Most: 8000, Run: func(tb testing.TB) {
		if _, err := drain(tb, s, source.Request{Columns: []string{"at", "region", "amount"}, ValuesOnly: []string{"amount"}}); err != nil {
			tb.Fatal(err)
		}
	}}
}

func BenchmarkScan(b *testing.B) { allocs.Bench(b, scanning(b, 200_000)) }

func TestScanAllocations(t *testing.T) { allocs.Hold(t, scanning(t, 50_000)) }
