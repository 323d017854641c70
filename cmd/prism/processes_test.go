package main

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
)

// site is a folder in which prism runs as separate processes, on one catalog.
type site struct {
	t      *testing.T
	folder string
	flags  []string
}

// startNATS returns the URL of a server on loopback.
func startNATS(t *testing.T, maxPayload int32) string {
	s, err := server.NewServer(&server.Options{Host: "127.0.0.1", Port: server.RANDOM_PORT, NoSigs: true, JetStream: true, StoreDir: t.TempDir(), MaxPayload: maxPayload})
	if err != nil {
		t.Fatal(err)
	}
	s.Start()
	t.Cleanup(func() { s.Shutdown(); s.WaitForShutdown() })
	if !s.ReadyForConnections(time.Minute) {
		t.Fatal("the server did not start")
	}
	return s.ClientURL()
}

// onEachStore runs a test on bbolt and on NATS, where manifests soon outgrow a message. Each site is a new catalog.
func onEachStore(t *testing.T, test func(t *testing.T, newSite func() site)) {
	t.Run("bbolt", func(t *testing.T) {
		t.Parallel()
		test(t, func() site { return site{t, t.TempDir(), []string{"--catalog", ".prism", "--store", "files"}} })
	})
	t.Run("nats", func(t *testing.T) {
		t.Parallel()
		url, n := startNATS(t, 4096), new(atomic.Int64)
		test(t, func() site {
			return site{t, t.TempDir(), []string{"--catalog", fmt.Sprintf("%s/b%d", url, n.Add(1)), "--store", "files"}}
		})
	})
}

// try runs prism, which is killed if the context ends.
func (s site) try(ctx context.Context, stdin string, args ...string) (string, error) {
	cmd, stderr := exec.CommandContext(ctx, "prism", slices.Concat(args, s.flags)...), new(bytes.Buffer)
	cmd.Dir, cmd.Stdin, cmd.Stderr = s.folder, strings.NewReader(stdin), stderr
	cmd.Env = append(os.Environ(), "GORACE=atexit_sleep_ms=0")
	out, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("prism %s: %w: %s", strings.Join(args, " "), err, stderr)
	}
	return string(out), err
}

func (s site) run(stdin string, args ...string) string {
	s.t.Helper()
	out, err := s.try(s.t.Context(), stdin, args...)
	if err != nil {
		s.t.Error(err)
	}
	return out
}

// dataFiles counts the Parquet files in the store, whole or not.
func (s site) dataFiles() int {
	names, _ := filepath.Glob(filepath.Join(s.folder, "files/tables/*/*.parquet*"))
	return len(names)
}

// The chart labels each batch with its writer, number, rows and their sum.
const batchChart = `
data: {table: t}
transform:
  - {aggregate: [{op: count, as: rows}, {op: sum, field: i, as: sum}], groupby: [w, b]}
  - {calculate: "'batch ' + datum.w + ' ' + datum.b + ' ' + datum.rows + ' ' + datum.sum", as: label}
mark: text
encoding: {text: {field: label, type: nominal}}`

var batchLabel = regexp.MustCompile(`>batch (\d+) (\d+) (\d+ \d+)<`)

// progress counts, for each writer, its batches, and then those of them that are half deleted.
// Both only grow, and together they say exactly which rows the table has.
type progress []int64

func (p progress) atMost(q progress) bool {
	for i := range p {
		if p[i] > q[i] {
			return false
		}
	}
	return true
}

func readProgress(svg string, writers int) (progress, error) {
	batches := make([]map[int]string, writers)
	for w := range batches {
		batches[w] = map[int]string{}
	}
	for _, m := range batchLabel.FindAllStringSubmatch(svg, -1) {
		w, _ := strconv.Atoi(m[1])
		b, _ := strconv.Atoi(m[2])
		batches[w][b] = m[3]
	}
	p := make(progress, 2*writers)
	for w, own := range batches {
		for b := range len(own) {
			if own[b] == "2 12" && p[writers+w] == int64(b) {
				p[writers+w]++
			} else if own[b] != "4 15" {
				return nil, fmt.Errorf("batch %d of writer %d has the rows and sum %q", b, w, own[b])
			}
			p[w]++
		}
	}
	return p, nil
}

func TestManyProcesses(t *testing.T) {
	writers, appends := 3, 3
	if exhaustive {
		writers, appends = 8, 50
	}
	onEachStore(t, func(t *testing.T, newSite func() site) {
		s := newSite()
		begun, acked := make([]atomic.Int64, 2*writers), make([]atomic.Int64, 2*writers)
		load := func(counts []atomic.Int64) (p progress) {
			for i := range counts {
				p = append(p, counts[i].Load())
			}
			return p
		}
		var appending, others sync.WaitGroup
		var done atomic.Bool
		exists, made := make(chan struct{}), sync.Once{}
		for w := range writers {
			appending.Go(func() {
				for b := range appends {
					begun[w].Add(1)
					s.run(fmt.Sprintf("w,b,i\n%d,%d,1\n%[1]d,%[2]d,4\n%[1]d,%[2]d,2\n%[1]d,%[2]d,8\n", w, b), "table", "append", "t", "-")
					acked[w].Add(1)
					made.Do(func() { close(exists) })
				}
			})
		}
		<-exists
		repeat := func(name string, do func()) {
			others.Go(func() {
				n := 1
				for do(); !done.Load() && !t.Failed(); n++ {
					do()
				}
				t.Logf("%d %s", n, name)
			})
		}
		repeat("deletions", func() {
			w := rand.IntN(writers)
			n := acked[w].Load()
			begun[writers+w].Store(n)
			s.run("", "table", "delete", "t", "--where", fmt.Sprintf("w == %d && b < %d && i < 4", w, n))
			acked[writers+w].Store(n)
		})
		repeat("compactions", func() { s.run("", "table", "compact", "t") })
		repeat("collections", func() { s.run("", "catalog", "gc", "--grace", "0") })
		last := make(progress, 2*writers)
		render := func() {
			least := load(acked)
			p, err := readProgress(s.run(batchChart, "render", "-"), writers)
			if most := load(begun); err != nil || !least.atMost(p) || !last.atMost(p) || !p.atMost(most) {
				t.Errorf("a chart shows %v (%v) after one of %v, when %v was acknowledged and %v begun", p, err, last, least, most)
				return
			}
			last = p
		}
		repeat("charts", render)
		appending.Wait()
		done.Store(true)
		others.Wait()
		s.run("", "table", "compact", "t")
		s.run("", "catalog", "gc", "--grace", "0")
		if render(); last[0] != int64(appends) || s.dataFiles() != 1 {
			t.Errorf("the table ends as %v, with %d files in the store", last, s.dataFiles())
		}
	})
}

// state returns the tables' names and rows.
func (s site) state() string {
	names, err := s.try(s.t.Context(), "", "table", "list")
	if err != nil && !strings.Contains(err.Error(), "being restored") {
		s.t.Error(err)
	}
	state := ""
	for name := range strings.FieldsSeq(names) {
		state += name + ":" + strings.Join(strings.Fields(s.run("data: {table: "+name+"}", "data", "-", "--format", "csv"))[1:], ",") + " "
	}
	return state
}

func TestKills(t *testing.T) {
	const before = "t:1,3,4 "
	commands := []struct{ line, after string }{
		{"table append t -", "t:1,3,4,5,6 "}, {"table delete t --where n<4", "t:4 "}, {"table append u - --partition-by n", before + "u:5,6 "},
		{"table compact t", before}, {"table analyze t", before}, {"table drop t", ""}, {"table register u tables/t", before + "u:1,2,3,4 "},
		{"catalog gc --grace 0", before}, {"catalog backup", before}, {"catalog restore", before},
	}
	// A lock that outlives its process takes seconds to expire, and the first two commands never wait for one.
	kills, atOnce := 2, 2
	if exhaustive {
		kills, atOnce = 100, 10
	} else {
		commands = commands[:2]
	}
	onEachStore(t, func(t *testing.T, newSite func() site) {
		var early, late, missed atomic.Int64
		var group sync.WaitGroup
		var turn sync.Mutex // so that only waiting for locks overlaps, and a command's time is steady
		for worker := range atOnce {
			group.Go(func() {
				c := commands[worker%len(commands)]
				args, length := strings.Fields(c.line), 1.2 // of a run, in appends
				for killed := 0; killed < kills/atOnce && !t.Failed(); {
					turn.Lock()
					s, was := newSite(), before
					s.run("n\n1\n2\n", "table", "append", "t", "-")
					start := time.Now()
					s.run("n\n3\n4\n", "table", "append", "t", "-")
					usual := time.Since(start)
					s.run("", "table", "delete", "t", "--where", "n == 2")
					switch args[1] {
					case "gc":
						s.run("", "table", "compact", "t")
					case "restore":
						s.run("", "catalog", "backup")
						s.flags, was = slices.Clone(newSite().flags), ""
						s.flags[1] += "-restored"
					}
					// The moments cover the later part of a run, since the first goes on starting the program.
					span := time.Duration(length * float64(usual))
					ctx, cancel := context.WithTimeout(t.Context(), span/4+rand.N(span*3/4))
					_, err := s.try(ctx, "n\n5\n6\n", args...)
					if cancel(); err == nil || !strings.Contains(err.Error(), "killed") {
						length *= 0.8
						missed.Add(1)
						turn.Unlock()
						continue
					}
					killed, length = killed+1, length*1.1
					state := s.state()
					turn.Unlock()
					switch state {
					case was:
						early.Add(1)
						s.run("n\n5\n6\n", args...)
					case c.after:
						late.Add(1)
					default:
						t.Errorf("%s was killed, and left %q", c.line, state)
					}
					if s.run("", "catalog", "gc", "--grace", "0"); s.state() != c.after {
						t.Errorf("%s was killed and run again, and left %q", c.line, s.state())
					}
				}
			})
		}
		group.Wait()
		t.Logf("%d kills left the rows as before and %d as after; %d came too late", early.Load(), late.Load(), missed.Load())
	})
}
