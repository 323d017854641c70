// Command scaling shows how time and memory grow with a chart's rows, categories, panels, layers and columns.
//
//	scaling [-only REGEXP] [-runs N] PRISM FOLDER
//
// It prints the least CPU time, wall time and peak memory of several runs, and fails if ten times the size
// costs over 12 times as much of any. It needs Linux, with prlimit and GNU time.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"path/filepath"
	"regexp"

	"github.com/prism/prism/bench/internal/measure"
)

const mostGrowth = 12

type cost struct{ cpu, wall, mb float64 }

func (g growth) cost(prism, folder string, n, runs int) (cost, error) {
	spec, csv := g.chart(n)
	path := filepath.Join(folder, "spec.yaml")
	if err := errors.Join(os.WriteFile(path, []byte("{data: {url: data.csv}, "+spec+"}"), 0o666), os.WriteFile(filepath.Join(folder, "data.csv"), []byte(csv), 0o666)); err != nil {
		return cost{}, err
	}
	least := cost{math.Inf(1), math.Inf(1), math.Inf(1)}
	for range runs {
		run, err := measure.Command("prlimit", "--cpu=15", "--core=0", prism, "render", path, "--format", g.format)
		if err != nil || run.Status != 0 {
			return cost{}, errors.Join(err, fmt.Errorf("status %d at %d after %v: %.300q", run.Status, n, run.CPU, run.Stderr))
		}
		least = cost{min(least.cpu, run.CPU.Seconds()*1000), min(least.wall, run.Wall.Seconds()*1000), min(least.mb, run.PeakMB)}
	}
	return least, nil
}

// row prints one line of the table, and reports whether the growth is in proportion.
func (g growth) row(prism, folder string, runs int) bool {
	fmt.Printf("| %s | %s, %s | %d |", g.of, g.name, g.format, g.first)
	var last, worst cost
	for n := g.first; n <= 100*g.first; n *= 10 {
		c, err := g.cost(prism, folder, n, runs)
		if err != nil {
			fmt.Println("", err, "|")
			return false
		}
		if n > g.first {
			worst = cost{max(worst.cpu, c.cpu/last.cpu), max(worst.wall, c.wall/last.wall), max(worst.mb, c.mb/last.mb)}
		}
		fmt.Printf(" %.0f / %.0f / %.0f |", c.cpu, c.wall, c.mb)
		last = c
	}
	fmt.Printf(" %.1f / %.1f / %.1f |\n", worst.cpu, worst.wall, worst.mb)
	return max(worst.cpu, worst.wall, worst.mb) <= mostGrowth
}

func main() {
	only := flag.String("only", "", "draw only the charts whose dimension and name match this `regexp`")
	runs := flag.Int("runs", 5, "run each size this many times")
	if flag.Parse(); flag.NArg() != 2 || *runs < 1 {
		log.Fatal("usage: scaling [-only REGEXP] [-runs N] PRISM FOLDER")
	}
	chosen, err := regexp.Compile(*only)
	if err := errors.Join(err, os.MkdirAll(flag.Arg(1), 0o777)); err != nil {
		log.Fatal(err)
	}
	fmt.Print("Each cell is CPU ms / wall ms / peak MB.\n\n")
	fmt.Println("| More | Chart | n | At n | At 10n | At 100n | Worst growth |\n|---|---|--:|--:|--:|--:|--:|")
	misses := 0
	for _, g := range growths() {
		if chosen.MatchString(g.of+" "+g.name) && !g.row(flag.Arg(0), flag.Arg(1), *runs) {
			misses++
		}
	}
	if misses > 0 {
		log.Fatalf("%d charts grew over %d times, or failed", misses, mostGrowth)
	}
}
