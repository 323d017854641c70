// Differential draws random specs with Vega-Lite and with Prism, and scores how many match.
//
//	differential -prism BINARY -conform BINARY -reference FOLDER [-seed N] [-n COUNT] [-shrink] [SPEC...]
//
// The specs follow from the seed alone. One that Vega-Lite fails on, or for
// which Prism reports a deliberate difference, is counted and replaced. Each is
// left under -out in a folder named for its outcome, and a miss has both
// pictures beside it. Given files, it judges those instead.
//
// Nothing that draws random numbers (sample, ci0, ci1) is generated, since no two pictures of it agree.
package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
)

// run is one scoring of Prism.
type run struct {
	judge
	out     string
	shrink  bool
	verbose bool
	counts  map[outcome]int
}

func main() {
	log.SetFlags(0)
	r := &run{counts: map[outcome]int{}}
	flag.StringVar(&r.prism, "prism", "bin/prism", "the `binary` under test")
	flag.StringVar(&r.conform, "conform", "bin/conform", "the `binary` that compares two pictures")
	flag.StringVar(&r.reference.folder, "reference", ".cache/reference", "the `folder` of reference.js, with its packages installed")
	flag.StringVar(&r.out, "out", ".cache/differential", "the `folder` to leave the specs in")
	flag.BoolVar(&r.shrink, "shrink", false, "cut each miss down to a small spec that still misses, in the folder small")
	flag.BoolVar(&r.verbose, "v", false, "show every difference of a miss, and why specs were replaced")
	seed := flag.Uint64("seed", 1, "which specs to generate")
	count := flag.Int("n", 1000, "how many specs to compare")
	least := flag.Float64("min", 0, "exit 1 below this `percentage`")
	onlyPrint := flag.Bool("print", false, "print the specs, one a line, and draw nothing")
	flag.Parse()

	if *onlyPrint {
		for number := range *count {
			if err := json.NewEncoder(os.Stdout).Encode(generate(*seed, number)); err != nil {
				log.Fatal(err)
			}
		}
		return
	}
	err := r.all(*seed, *count, flag.Args())
	r.reference.stop()
	if err != nil {
		log.Fatal(err)
	}
	percent := 100 * float64(r.counts[matched]) / float64(max(r.compared(), 1))
	fmt.Printf("%d of %d match (%.1f%%); replaced: %d that the reference fails on, %d deliberate differences; specs are in %s\n",
		r.counts[matched], r.compared(), percent, r.counts[undrawable], r.counts[deliberate], r.out)
	if percent < *least {
		os.Exit(1)
	}
}

func (r *run) compared() int { return r.counts[matched] + r.counts[missed] }

func (r *run) all(seed uint64, count int, files []string) error {
	r.scratch = filepath.Join(r.out, fmt.Sprint("scratch-", os.Getpid()))
	if err := os.MkdirAll(r.out, 0o755); err != nil {
		return err
	}
	for _, file := range files {
		var spec object
		text, err := os.ReadFile(file)
		if err := cmp.Or(err, json.Unmarshal(text, &spec)); err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
		if err := r.one(strings.TrimSuffix(filepath.Base(file), ".vl.json"), spec); err != nil {
			return err
		}
	}
	for number := 0; len(files) == 0 && r.compared() < count; number++ {
		if number > 2*count+100 {
			return errors.New("most specs had to be replaced; run with -v to see why")
		}
		if err := r.one(fmt.Sprintf("s%d-%04d", seed, number), generate(seed, number)); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) one(name string, spec object) error {
	v, err := r.judge.judge(spec)
	if err != nil {
		return err
	}
	r.counts[v.outcome]++
	if err := r.save(string(v.outcome), name, spec, v); err != nil {
		return err
	}
	if v.outcome == missed && r.shrink {
		spec = shrink(spec, func(smaller object) bool {
			w, judgeErr := r.judge.judge(smaller)
			err = cmp.Or(err, judgeErr)
			if w.outcome != missed || w.refusal != v.refusal {
				return false
			}
			v = w
			return true
		})
		err = cmp.Or(err, r.save("small", name, spec, v))
	}
	switch first, _, _ := strings.Cut(v.detail, "\n"); {
	case v.outcome == missed && r.verbose:
		fmt.Printf("%s: %s\n", name, strings.ReplaceAll(v.detail, "\n", "\n  "))
	case v.outcome == missed:
		fmt.Printf("%s: %s\n", name, first)
	case v.outcome != matched && r.verbose:
		fmt.Printf("%s: replaced (%s): %s\n", name, v.outcome, first)
	}
	return err
}

// save writes a spec into a folder, with its pictures if they differ.
func (r *run) save(folder, name string, spec object, v verdict) error {
	path := filepath.Join(r.out, folder, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	err := os.WriteFile(path+".vl.json", compact(spec), 0o644)
	if v.outcome != missed {
		return err
	}
	return errors.Join(err, os.WriteFile(path+".want.svg", []byte(v.want), 0o644), os.WriteFile(path+".got.svg", []byte(v.got), 0o644))
}
