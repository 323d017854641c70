package csv

import (
	"fmt"
	"strings"
	"testing"

	"github.com/prism/prism/internal/sourcetest"
	"github.com/prism/prism/source"
)

func TestTotals(t *testing.T) {
	const rows, total = "A,1\nB,2\nC,3\n", "looks like a total"
	checkSamples(t, map[string]sample{
		"footnote":         {text: "k,v\n" + rows + "Total,6\n\nSource: ONS,\n", want: "Total|6", message: total},
		"dated note":       {text: "k,v\r\nA,1\r\nB,5\r\nTotal,6\r\n,\r\nYear,2024\r\n", want: "Total|6", message: total},
		"remark":           {text: "k,v\n" + rows + "Total (3 rows),6\n", want: "A|1", message: total},
		"first":            {text: "k,v\nTotal,6\n" + rows, want: "Total|6", message: total},
		"category":         {text: "k,v\nTotal,6\n" + rows + "Total,6\n", want: "Total|6"},
		"among others":     {text: "k,v\n" + rows + "Total,6\nShell,7\n", want: "Total|6"},
		"unlabelled":       {text: "k,v\n" + rows + ",6\n", want: "|6", message: total},
		"with a mean":      {text: "k;v;rate\nA;1.000,5;2\nB;2.000,25;4\n;3.000,75;3\n", want: "|3000.75|3", message: total},
		"under years":      {text: "year,v\n2023,-1\n2024,7\n2025,-2\n,4\n", want: "|4", message: total},
		"no label":         {text: "k,v\n" + rows + ",5\n", want: "|5"},
		"a sum by chance":  {text: "k,v\n" + rows + "D,6\n", want: "D|6"},
		"one sum of three": {text: "k,a,b,c\nA,1,1,1\nB,2,2,2\n,3,9,9\n", want: "|3|9|9"},
		"any label":        {text: "k;v\nA;1.200,50 €\nB;310,25 €\nSumme Januar;1.510,75 €\n", want: "B|310.25", message: "format.skipLast to 1 "},
		"above a note":     {text: "k,v\nA,12\nB,25\nC,31\nTOTAL TTC,68\nSource: INSEE,\n", want: "C|31", message: "format.skipLast to 2 "},
		"with losses":      {text: "k,v\nA,1000.5\nB,-300.2\nC,-200\nErgebnis,500.3\n", want: "C|-200", message: total},
		"long":             {text: "k,v\n" + strings.Repeat("A,7\nB,-2\n", 40_000) + "Alle,200000\n", want: "Alle|200000", message: total},
		"counting":         {text: "k,a,b,c\nA,1,10,125\nB,2,20,250\nC,3,30,375\n", want: "C|3|30|375"},
		"doubling":         {text: "k,v\nA,16\nB,16\nC,32\nD,64\nE,128\n", want: "E|128"},
		"left out":         {text: "k,v\n" + rows + "Total,6\n", settings: source.Settings{SkipLast: 1}, want: "C|3"},
		"too few left out": {text: "k,v\n" + rows + "Total,6\nNote,\n", settings: source.Settings{SkipLast: 1}, want: "Total|6", message: "format.skipLast to 2 "},
		"film":             {text: "k,v\n" + rows + "Total Recall (1990),6\n", want: "A|1"},
	})
}

func TestSkipLast(t *testing.T) {
	for _, count := range []int{0, 3, 1000} {
		text, want := "id,note\r\n"+strings.Repeat("7,\"a\nb\"\r\n", count), "id:int|note:string"+strings.Repeat("\n7|a\nb", count)
		if count == 0 {
			want = "id:string|note:string"
		}
		for footer, rows := range map[string]int{
			"Total,x": 1, "Total,x\r\n\r\n,\r\nNote\r\n \r\n": 2, "Total,\"one\n8,two\nthree\"\n\"\",\"\"\n": 1, "5\" nail,x\n": 1, strings.Repeat("note,x\n", 900): 900,
		} {
			if count == 0 {
				rows += 5
			}
			for _, size := range []int64{13, splitSize} {
				got, message := sourcetest.Print(openText(text+footer, source.Settings{SkipLast: rows, Quote: new(`"`), Skip: new(0)}, size, 500))
				if got != want || message != "" {
					t.Errorf("%d rows and %.30q, in splits of %d: got %.60q and %q", count, footer, size, got, message)
				}
			}
		}
	}
}

// countedFile counts the bytes that are read.
type countedFile struct {
	source.File
	bytes int
}

func (f *countedFile) ReadAt(p []byte, at int64) (int, error) {
	f.bytes += len(p)
	return f.File.ReadAt(p, at)
}

func TestOpeningReadsOnlyTheEnds(t *testing.T) {
	var text strings.Builder
	text.WriteString("k,id,change,drift\n")
	for i := range 20_000 {
		fmt.Fprintf(&text, "x,%d,%d,%d\n", i, i*37%101-50, -i)
	}
	for _, skip := range []int{0, 1} {
		f := &countedFile{File: source.BytesFile(source.FileInfo{Name: "t.csv"}, []byte(text.String()))}
		if _, err := open(t.Context(), f, source.Options{Settings: source.Settings{SkipLast: skip}}, splitSize, 1000); err != nil || f.bytes > 3*tailSize {
			t.Errorf("leaving out %d rows read %d bytes: %v", skip, f.bytes, err)
		}
	}
}

func TestDoubtfulHeaders(t *testing.T) {
	checkSamples(t, map[string]sample{
		"title over months": {text: "Sales by month,,,\nRegion,1,2,3\nA,1,2,3\nB,9,5,6\n", want: "Region:string|1:int|2:int|3:int", message: "format.skip to 1"},
		"title or name":     {text: "Sales,,\nname,Q1,5\nA,1,2\nB,2,3\n", want: "name|Q1|5", message: "only the first of 3 columns"},
		"name confirmed":    {text: "name,,\nA,7,2\n", settings: source.Settings{Skip: new(0)}, want: "A|7|2"},
		"dates":             {text: "2024-01-01,1999\n2024-01-02,2050\n", want: "2024-01-02|2050", message: "format.header"},
		"dates and words":   {text: "1.2.2024;rain\n2.2.2024;sun\n", want: "2.2.2024|sun", message: "format.header"},
		"years in rows":     {text: "Alien,1979\nHeat,1995\nUp,2009\n", want: "Heat|1995", message: "format.header"},
		"a year as a name":  {text: "land,2019\nNO,1900\nSE,7\n", want: "land:string|2019:int"},
		"dates as names":    {text: "land,2024-01-01\nNO,1\nSE,7\n", want: "NO|1"},
	})
}
