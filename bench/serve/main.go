//go:build unix

// Command serve measures how many small bar charts a second prism serve draws on two cores, each one new.
//
//	serve [-time 5s] PRISM
//
// It runs with no cache and with the default one, and fails under 2,000 a second.
// The clients are on the same machine, and take their share of it.
package main

import (
	"bufio"
	"bytes"
	"flag"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// Each request sets n to a number of its own, which changes the rows.
const spec = `{"data": {"values": [{"a": "A", "b": 5}, {"a": "B", "b": 15}, {"a": "C", "b": 25}, {"a": "D", "b": 35}, {"a": "E", "b": 45}]},
	"params": [{"name": "n", "value": 0, "bind": {"input": "number"}}], "transform": [{"calculate": "datum.b + n", "as": "b"}],
	"mark": "bar", "encoding": {"x": {"field": "a"}, "y": {"field": "b", "type": "quantitative"}}}`

const clients, target = 16, 2000

var duration = flag.Duration("time", 5*time.Second, "how long each measurement lasts")

func check[T any](value T, err error) T {
	must(err)
	return value
}

func must(err error) {
	if err != nil {
		log.Panic(err) // so that the server is stopped
	}
}

// fetch returns an error unless the answer has a text.
func fetch(client *http.Client, url, text string, body *bytes.Buffer) error {
	r, err := client.Get(url)
	if err != nil {
		return err
	}
	defer r.Body.Close() //nolint:errcheck // it was only read
	body.Reset()
	if _, err := io.Copy(body, r.Body); err != nil || r.StatusCode != http.StatusOK || !bytes.Contains(body.Bytes(), []byte(text)) {
		return fmt.Errorf("%s lacks %q: %s %.200s", url, text, r.Status, body)
	}
	return nil
}

// measure prints and returns how many charts a second a server with two cores draws.
func measure(command, cache string) (rate float64) {
	dir := check(os.MkdirTemp("", "charts"))
	defer os.RemoveAll(dir) //nolint:errcheck // it is temporary
	must(os.WriteFile(filepath.Join(dir, "bars.vl.json"), []byte(spec), 0o666))
	cmd := exec.Command(command, "serve", dir, "--listen", "127.0.0.1:0", "--cache", cache)
	cmd.Env = []string{"GOMAXPROCS=2"}
	stderr := check(cmd.StderrPipe())
	must(cmd.Start())
	defer cmd.Process.Kill() //nolint:errcheck // it has ended, unless something failed
	_, address, _ := strings.Cut(strings.TrimSpace(check(bufio.NewReader(stderr).ReadString('\n'))), " at ")

	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: clients}}
	var asked atomic.Int64
	var all sync.WaitGroup
	failures := make([]error, clients)
	start := time.Now()
	for i := range clients {
		all.Go(func() {
			for body := new(bytes.Buffer); failures[i] == nil && time.Since(start) < *duration; {
				n := asked.Add(1)
				failures[i] = fetch(client, fmt.Sprint(address, "charts/bars.svg?p.n=", n), fmt.Sprintf(`"a: E; b: %d"`, 45+n), body)
			}
		})
	}
	all.Wait()
	rate = float64(asked.Load()) / time.Since(start).Seconds()
	for _, err := range failures {
		must(err)
	}
	must(fetch(client, address+"metrics", fmt.Sprintf("prism_render_seconds_count %d\n", asked.Load()), new(bytes.Buffer))) // each was drawn
	must(cmd.Process.Signal(os.Interrupt))
	must(cmd.Wait())
	cpu := cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	fmt.Printf("--cache %s: %.0f new charts a second, and %.3f ms of the server's CPU for each\n", cache, rate, 1000*cpu.Seconds()/float64(asked.Load()))
	return rate
}

func main() {
	log.SetFlags(0)
	if flag.Parse(); flag.NArg() != 1 {
		log.Fatal("usage: serve [-time 5s] PRISM")
	}
	if min(measure(flag.Arg(0), "0"), measure(flag.Arg(0), "256MiB")) < target {
		log.Fatalf("the target is %d a second", target)
	}
}
