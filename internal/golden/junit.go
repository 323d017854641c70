package golden

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"github.com/prism/prism/diag"
)

// WriteJUnit writes results as JUnit XML. A chart that could not be compared is an error, and any other failure a failure.
// There are no times in it, so that the same results give the same bytes.
func WriteJUnit(w io.Writer, suiteName string, results []Result) error {
	type fault struct {
		Type    string `xml:"type,attr"`
		Message string `xml:"message,attr"`
		Text    string `xml:",chardata"`
	}
	type testCase struct {
		Name    string `xml:"name,attr"`
		Class   string `xml:"classname,attr"`
		File    string `xml:"file,attr"`
		Failure *fault `xml:"failure"`
		Error   *fault `xml:"error"`
		Output  string `xml:"system-out,omitempty"`
	}
	type counts struct {
		Tests    int `xml:"tests,attr"`
		Failures int `xml:"failures,attr"`
		Errors   int `xml:"errors,attr"`
	}
	var all struct {
		XMLName xml.Name `xml:"testsuites"`
		counts
		Suite struct {
			Name string `xml:"name,attr"`
			counts
			Cases []testCase `xml:"testcase"`
		} `xml:"testsuite"`
	}
	for _, r := range results {
		c, text := testCase{Name: r.Name, Class: suiteName, File: r.Path}, strings.Join(r.Details(), "\n")
		var f *fault
		for _, d := range r.Problems {
			if f == nil && d.Severity == diag.Error {
				f = &fault{Type: string(d.Code), Message: d.Message, Text: text}
			}
		}
		switch {
		case r.Status == Broken:
			c.Error, all.Errors = f, all.Errors+1
		case r.Status.Failed():
			c.Failure, all.Failures = f, all.Failures+1
		default:
			c.Output = text
		}
		all.Suite.Cases = append(all.Suite.Cases, c)
	}
	all.Tests = len(results)
	all.Suite.Name, all.Suite.counts = suiteName, all.counts
	text, err := xml.MarshalIndent(all, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	}
	return err
}
