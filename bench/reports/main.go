//go:build unix

// Command reports times a PDF for each of 300 customers against one PDF, from an unpartitioned Iceberg table of 10 million rows.
//
//	reports [-runs N] [-every N] [-keep] PRISM FOLDER
//
// It works in a new folder inside the one given, and needs GNU time. It fails if the 300 take over ten times as long as
// one, or 300 MB; if any differs from what a single run with --param gives; or if a commit in mid-run shows in any.
package main

import (
	"bytes"
	"cmp"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/prism/prism/bench/internal/measure"
)

const mostRatio, mostMB = 10, 300

var (
	runs  = flag.Int("runs", 5, "time this many runs, and take the median")
	every = flag.Int("every", 1, "compare only one PDF in this many with a single run's")
	keep  = flag.Bool("keep", false, "leave the table and the PDFs in the folder")
)

var charts = []struct{ name, view string }{
	{"bars", `mark: bar, encoding: {x: {field: product}, y: {field: amount, aggregate: sum}}`},
	{"lines", `mark: line, encoding: {x: {field: day, timeUnit: yearmonth}, y: {field: amount, aggregate: sum}, color: {field: product}}`},
	{"histogram", `mark: bar, encoding: {x: {field: amount, bin: true}, y: {aggregate: count}}`},
}

// bench is the program, and the folder that holds the table, the specs and the PDFs.
type bench struct{ prism, folder string }

func main() {
	if flag.Parse(); flag.NArg() != 2 || *runs < 1 || *every < 1 {
		log.Fatal("usage: reports [-runs N] [-every N] [-keep] PRISM FOLDER")
	}
	check(os.MkdirAll(flag.Arg(1), 0o777))
	b := bench{flag.Arg(0), must(os.MkdirTemp(flag.Arg(1), "run"))}
	table := newSales(b.path("sales"))
	time.Sleep(4 * time.Second) // a file that has just been written is copied before it is read
	check(os.WriteFile(b.path("customers.csv"), []byte("customer\n"+strings.Join(names[:], "\n")), 0o666))
	ok := true
	for _, chart := range charts {
		check(os.WriteFile(b.path(chart.name+".yaml"), fmt.Appendf(nil, `{params: [{name: customer, value: ""}], title: {text: {expr: customer}},
			data: {url: sales, format: {type: iceberg}}, transform: [{filter: datum.customer == customer}], %s}`, chart.view), 0o666))
		ok = b.race(chart.name) && ok
	}
	ok = b.commitInMidRun(charts[0].name, table) && ok
	if !*keep {
		check(os.RemoveAll(b.folder))
	}
	if !ok {
		log.Fatal("a target is missed")
	}
}

func (b bench) path(parts ...string) string { return filepath.Join(b.folder, filepath.Join(parts...)) }

func (b bench) render(chart string, args ...string) measure.Run {
	run := must(measure.Command(append([]string{b.prism, "render", b.path(chart + ".yaml"), "--strict"}, args...)...))
	if run.Status != 0 {
		log.Fatal(run.Stderr)
	}
	return run
}

func (b bench) one(chart, customer string) (measure.Run, []byte) {
	run := b.render(chart, "--param", "customer="+customer, "-o", b.path("one.pdf"))
	return run, must(os.ReadFile(b.path("one.pdf")))
}

func (b bench) all(chart, into string) measure.Run {
	return b.render(chart, "--each", b.path("customers.csv"), "-o", b.path(into, "{customer}.pdf"))
}

func (b bench) pdf(folder, customer string) []byte {
	return must(os.ReadFile(b.path(folder, customer+".pdf")))
}

func (b bench) race(chart string) bool {
	var ones, alls []measure.Run
	for n := range *runs {
		check(os.RemoveAll(b.path(chart)))
		run, _ := b.one(chart, names[n%customers])
		ones, alls = append(ones, run), append(alls, b.all(chart, chart))
	}
	same, compared := 0, 0
	for n := 0; n < customers; n, compared = n+*every, compared+1 {
		if _, want := b.one(chart, names[n]); bytes.Equal(b.pdf(chart, names[n]), want) {
			same++
		}
	}
	one, all := typical(ones), typical(alls)
	ratio := all.Wall.Seconds() / one.Wall.Seconds()
	fmt.Printf("%s\n  one: %s\n  %d: %s\n  %.1f times as long, %.1f times the CPU; %d of %d equal a single run's\n",
		chart, show(one), customers, show(all), ratio, all.CPU.Seconds()/one.CPU.Seconds(), same, compared)
	return ratio <= mostRatio && all.PeakMB < mostMB && same == compared
}

// commitInMidRun appends rows for every customer after the first PDF is written and before the second is.
// Those two files are named pipes, which hold the run there.
func (b bench) commitInMidRun(chart string, table *sales) bool {
	const into = "mid-run"
	check(os.Mkdir(b.path(into), 0o777))
	for _, name := range names[:2] {
		check(syscall.Mkfifo(b.path(into, name+".pdf"), 0o666))
	}
	done := make(chan measure.Run)
	go func() { done <- b.all(chart, into) }()
	same := 0
	for n, name := range names {
		switch n {
		case 1:
			table.commit(100 * customers)
		case 2:
			<-done
		}
		if bytes.Equal(b.pdf(into, name), b.pdf(chart, name)) {
			same++
		}
	}
	last := names[customers-1]
	_, later := b.one(chart, last)
	shows := !bytes.Equal(later, b.pdf(chart, last))
	fmt.Printf("a commit in mid-run\n  %d of %d PDFs are as before it; a later run shows it: %t\n", same, customers, shows)
	return same == customers && shows
}

// typical returns the median times and the highest peak.
func typical(runs []measure.Run) measure.Run {
	ranked := func(by func(measure.Run) float64, place int) measure.Run {
		return slices.SortedFunc(slices.Values(runs), func(a, b measure.Run) int { return cmp.Compare(by(a), by(b)) })[place]
	}
	return measure.Run{
		Wall:   ranked(func(r measure.Run) float64 { return r.Wall.Seconds() }, len(runs)/2).Wall,
		CPU:    ranked(func(r measure.Run) float64 { return r.CPU.Seconds() }, len(runs)/2).CPU,
		PeakMB: ranked(func(r measure.Run) float64 { return r.PeakMB }, len(runs)-1).PeakMB,
	}
}

func show(r measure.Run) string {
	return fmt.Sprintf("%d ms, %d ms of CPU, %.0f MB", r.Wall.Milliseconds(), r.CPU.Milliseconds(), r.PeakMB)
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}
