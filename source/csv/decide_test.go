package csv

import (
	"strings"
	"testing"

	"github.com/prism/prism/internal/sourcetest"
	"github.com/prism/prism/source"
)

// sample is a file, some consecutive lines of what it is read as, and part of the warning if it earns one.
type sample struct {
	text          string
	settings      source.Settings
	want, message string
}

func checkSamples(t *testing.T, samples map[string]sample) {
	t.Helper()
	for name, c := range samples {
		got, message := sourcetest.Print(openText(c.text, c.settings, splitSize, sampleSize))
		if !strings.Contains("\n"+got+"\n", "\n"+c.want+"\n") || !sourcetest.Mentions(message, c.message) {
			t.Errorf("%s: got\n%s\n%s\nwant\n%s\n%s", name, got, message, c.want, c.message)
		}
	}
}

func TestDecimalMarks(t *testing.T) {
	const doubt = "format.decimal"
	checkSamples(t, map[string]sample{
		"beside lists":       {text: "k,tags,n\nA,\"1,2\",1.125\nB,3,2.250\n", want: "A|1.2|1.125", message: doubt},
		"beside prices":      {text: "k;lat;n\nA;48.137;1,50\nB;52.520;2,75\n", want: "A|48137|1.5", message: doubt},
		"beside days":        {text: "day;n\n01.02;1,250\n02.02;2,500\n", want: "1.02|1.25", message: doubt},
		"points beside days": {text: "day;n\n01.02;1.250\n02.02;2.500\n", want: "1.02|1.25", message: doubt},
		"beside groups":      {text: "a;n\n1.234,5;1.250\n", want: "1234.5|1250"},
		"beside spaces":      {text: "a;n\n1 234,5;1.250\n", want: "1234.5|1250", message: doubt},
		"beside decimals":    {text: "a;n\n0,5;1,250\n", want: "0.5|1.25"},
		"one point":          {text: "k;n\n" + strings.Repeat("r;1,250\n", 200) + "z;2.5\n", want: "z|2.5", message: doubt},
		"one comma":          {text: "k,n\n" + strings.Repeat("r,1.250\n", 4) + "z,\"2,5\"\n", want: "z|2.5", message: doubt},
		"one that divides":   {text: "k,n\n" + strings.Repeat("r,\"1,250\"\n", 40) + "z,\"2,5\"\n", want: "z|2.5", message: doubt},
		"one with groups":    {text: "k;n\n" + strings.Repeat("r;1.250\n", 60) + "z;1.000,5\n", want: "r|1250\nz|1000.5"},
		"three places":       {text: "k,n\n" + strings.Repeat("r,1.250\n", 60) + "z,2.5\n", want: "r|1.25\nz|2.5"},
	})
}

func TestWordsAmongNumbers(t *testing.T) {
	const strays = "are not numbers"
	checkSamples(t, map[string]sample{
		"two in five": {text: "k;n\nA;1.200\nB;2.500\nC;1.000,5\nD;offen\nE;offen\n", want: "k:string|n:any\nA|1200", message: strays},
		"in doubt":    {text: "k,n\nA,\"1,200\"\nB,950\nD,tbd\nE,tbd\n", want: "k:string|n:any\nA|1200", message: "format.decimal"},
		"by setting":  {text: "k;n\nA;1,5\nB;2\nC;x\nD;y\n", settings: source.Settings{Decimal: ","}, want: "A|1.5", message: strays},
		"most":        {text: "k,n\nA,$5\nB,$6\nC,tbd\nD,tbd\nE,tbd\n", want: "A|5", message: strays},
		"losses":      {text: "k,n\nA,(5)\nB,6\nC,tbd\nD,tbd\n", want: "A|-5", message: strays},
		"titles":      {text: "k,n\nA,$9.99\nB,$5\nC,Heat\nD,Jaws\nE,Up\n", want: "A|$9.99"},
	})
}

func TestMissingNumbers(t *testing.T) {
	listed := source.Settings{Missing: []string{"-999"}}
	checkSamples(t, map[string]sample{
		"by value":     {text: "k,n\nA,-999.00\nB,1.25\n", settings: listed, want: "A|undefined\nB|1.25"},
		"with a comma": {text: "k;n\nA;-999,0\nB;1,25\n", settings: listed, want: "A|undefined\nB|1.25"},
		"thousands":    {text: "k;n\nA;-999.000\nB;1.000,5\n", settings: listed, want: "A|-999000"},
		"with strays":  {text: "k,n\nA,-999\nB,NA\nC,5\nD,-999.0\n", settings: listed, want: "A|undefined\nB|NA\nC|5\nD|undefined", message: "format.missing"},
	})
}
