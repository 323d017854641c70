// Command floor prints the seconds that it takes, on every core, merely to read
// some columns of a Parquet file and decompress their pages. No scan can be faster.
//
//	floor FILE COLUMN...
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"github.com/prism/prism/internal/guard"
	"github.com/prism/prism/internal/pqfile"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
)

func main() {
	if len(os.Args) < 3 {
		log.Fatal("usage: floor FILE COLUMN...")
	}
	start := time.Now()
	if err := read(os.Args[1], os.Args[2:]); err != nil {
		log.Fatal(err)
	}
	fmt.Println(time.Since(start).Seconds())
}

func read(path string, columns []string) error {
	file, err := source.FS(os.DirFS(filepath.Dir(path))).Open(context.Background(), filepath.Base(path))
	if err != nil {
		return err
	}
	f, err := pqfile.Open(file, limits.Limits{})
	if err != nil {
		return errors.Join(err, file.Close())
	}
	var next atomic.Int64
	errs := make([]error, runtime.GOMAXPROCS(0))
	guard.Workers(len(errs), func(worker int) {
		var readers []*pqfile.Reader
		for _, leaf := range f.Leaves {
			if slices.Contains(columns, leaf.Name) {
				readers = append(readers, f.NewReader(leaf))
			}
		}
		for i := int(next.Add(1)) - 1; i < len(f.RowGroups); i = int(next.Add(1)) - 1 {
			for _, r := range readers {
				errs[worker] = errors.Join(errs[worker], inflate(r, &f.RowGroups[i]))
			}
		}
	})
	return errors.Join(append(errs, file.Close())...)
}

func inflate(r *pqfile.Reader, group *pqfile.RowGroup) error {
	if err := r.Start(group); err != nil {
		return err
	}
	for {
		if n, err := r.Available(); n == 0 {
			return err
		}
		r.DropPage()
	}
}
