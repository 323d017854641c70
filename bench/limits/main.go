// Command limits checks that charts which ask for too much are refused quickly and in little memory.
//
//	limits PRISM FOLDER
//
// It runs each with --limit memory=512MiB under a cap of 1 GB, and fails unless it ends within 2 seconds
// with status 1 and a message that names the limit. It needs Linux, with prlimit and GNU time.
package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"time"

	"github.com/prism/prism/bench/internal/measure"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: limits PRISM FOLDER")
	}
	prism, folder := os.Args[1], os.Args[2]
	if err := errors.Join(os.MkdirAll(folder, 0o777), writeFiles(folder)); err != nil {
		log.Fatal(err)
	}
	spec, misses := filepath.Join(folder, "spec"), 0
	fmt.Println("| Chart | Limit | Seconds | CPU seconds | Peak MB | |\n|---|---|--:|--:|--:|---|")
	for _, e := range excesses() {
		if err := os.WriteFile(spec, []byte(e.spec), 0o666); err != nil {
			log.Fatal(err)
		}
		// The cap is on writable memory. One on addresses would count what Go reserves and never uses.
		run, err := measure.Command("prlimit", "--data=1000000000", "--cpu=20", "--core=0", prism, "render", spec, "--format", e.format(), "--limit", "memory=512MiB")
		if err != nil {
			log.Fatal(err)
		}
		miss := ""
		if run.Status != 1 || !e.refusedBy(run.Stderr) {
			miss = fmt.Sprintf("status %d: %.200q", run.Status, run.Stderr)
		} else if run.Wall > 2*time.Second {
			miss = "too slow"
		}
		if miss != "" {
			misses++
		}
		fmt.Printf("| %s | %s | %.2f | %.2f | %.0f | %s |\n", e.name, e.limit, run.Wall.Seconds(), run.CPU.Seconds(), run.PeakMB, miss)
	}
	if misses > 0 {
		log.Fatalf("%d charts were not refused as they should be", misses)
	}
}
