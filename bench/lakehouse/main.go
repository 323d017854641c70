//go:build unix

// Command lakehouse compares a chart of an Iceberg table with the same chart of a catalog table that registers the same files.
//
//	lakehouse PRISM FOLDER
//
// It writes 1,000 files of 10,000 rows to the folder once, and fails if Iceberg is over 1.3 times as slow or takes 200 MB.
package main

import (
	"bytes"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"time"

	"github.com/parquet-go/parquet-go"

	"github.com/prism/prism/internal/icetest"
)

const regions, commits, rowsInFile, runs = 100, 10, 10_000, 9

type row struct {
	ID      int64   `parquet:"id,delta,id(1)"`
	Region  string  `parquet:"region,dict,id(2)"`
	Product string  `parquet:"product,dict,id(3)"`
	Amount  float64 `parquet:"amount,id(4)"`
}

func writeTable(folder string) {
	t := icetest.New("s3://lake/sales", icetest.Folder(folder), []icetest.Object{icetest.By("identity", 2)},
		icetest.Field(1, "id", "long"), icetest.Field(2, "region", "string"), icetest.Field(3, "product", "string"), icetest.Field(4, "amount", "double"))
	r, rows, id := rand.New(rand.NewPCG(1, 2)), make([]row, rowsInFile), int64(0)
	products := []string{"apples", "beans", "cheese", "dates", "eggs", "figs", "grapes", "honey"}
	for commit := range commits {
		files := make([]icetest.File, regions)
		for k := range files {
			region := fmt.Sprintf("r%02d", k)
			for i := range rows {
				rows[i], id = row{id, region, products[r.IntN(len(products))], float64(r.IntN(100_000)) / 4}, id+1
			}
			f := icetest.Data(fmt.Sprintf("%02d-%s.parquet", commit, region), rows, parquet.Compression(&parquet.Snappy)).In(region)
			f.Values, f.Nulls = map[int]int64{1: rowsInFile, 2: rowsInFile, 3: rowsInFile, 4: rowsInFile}, map[int]int64{1: 0, 2: 0, 3: 0, 4: 0}
			f.Lower = map[int][]byte{1: icetest.Long(id - rowsInFile), 2: []byte(region), 3: []byte("apples")}
			f.Upper = map[int][]byte{1: icetest.Long(id - 1), 2: []byte(region), 3: []byte("honey")}
			files[k] = f
		}
		t.Commit("append", files...)
	}
}

type result struct {
	out       []byte
	cpu, wall time.Duration
	peak      int64 // bytes
}

func run(input string, args ...string) result {
	cmd, start := exec.Command(args[0], args[1:]...), time.Now()
	cmd.Stdin, cmd.Stderr = bytes.NewBufferString(input), os.Stderr
	out, err := cmd.Output()
	if err != nil {
		log.Fatalf("%v: %v", args, err)
	}
	r := result{out, cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), time.Since(start), 1 << 10}
	if runtime.GOOS == "darwin" {
		r.peak = 1
	}
	r.peak *= int64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) //nolint:unconvert // it is 32 bits on some systems
	return r
}

// typical returns the median times and the highest peak.
func typical(results []result) (r result) {
	var cpu, wall []time.Duration
	for _, one := range results {
		cpu, wall, r.peak = append(cpu, one.cpu), append(wall, one.wall), max(r.peak, one.peak)
	}
	slices.Sort(cpu)
	slices.Sort(wall)
	r.out, r.cpu, r.wall = results[0].out, cpu[len(cpu)/2], wall[len(wall)/2]
	return r
}

func (r result) String() string {
	return fmt.Sprintf("%d ms of CPU, %d ms elapsed, %d MB", r.cpu.Milliseconds(), r.wall.Milliseconds(), r.peak/1e6)
}

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: lakehouse PRISM FOLDER")
	}
	prism, catalog := os.Args[1], os.Args[2]
	folder := filepath.Join(catalog, "store", "sales")
	if _, err := os.Stat(folder); err != nil {
		writeTable(folder)
		run("", prism, "table", "register", "sales", filepath.Join(folder, "data"), "--catalog", catalog)
		time.Sleep(4 * time.Second) // a file that has just been written is copied before it is read
	}
	failed := false
	for _, filter := range []string{"true", "datum.region == 'r42'"} {
		spec := func(data string) string {
			return fmt.Sprintf(`{data: %s, transform: [{filter: %q}], mark: bar, encoding: {x: {field: product}, y: {field: amount, aggregate: sum}}}`, data, filter)
		}
		iceberg := spec(fmt.Sprintf("{url: %q, format: {type: iceberg}}", folder))
		var ours, theirs []result
		for range runs {
			ours = append(ours, run(iceberg, prism, "render", "-"))
			theirs = append(theirs, run(spec("{table: sales}"), prism, "render", "-", "--catalog", catalog))
		}
		a, b := typical(ours), typical(theirs)
		ratio, same := a.cpu.Seconds()/b.cpu.Seconds(), bytes.Equal(a.out, b.out)
		fmt.Printf("where %s\n  Iceberg: %v\n  catalog: %v\n  CPU ratio %.2f; same picture: %t\n", filter, a, b, ratio, same)
		for line := range bytes.Lines(run(iceberg, prism, "explain", "-", "--analyze").out) {
			if bytes.Contains(line, []byte("files")) {
				fmt.Printf("  %s\n", bytes.TrimSpace(line))
			}
		}
		failed = failed || ratio > 1.3 || a.peak >= 200e6 || !same
	}
	if failed {
		os.Exit(1)
	}
}
