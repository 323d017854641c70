//go:build linux

package main

import (
	"bytes"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// doomed is a run that cannot finish, in a folder that holds only an earlier output.
type doomed struct {
	*exec.Cmd
	t      *testing.T
	output string
	stderr strings.Builder
}

const (
	earlier     = "an earlier output"
	manyPoints  = "data: {sequence: {start: 0, stop: 2000, as: a}}\nmark: point\nencoding: {x: {field: a, type: quantitative}, color: {field: a, type: quantitative}}"
	rowsOnStdin = "data: {url: '-'}\nmark: point"
)

// newDoomed prepares a shell command, which finds the spec at $SPEC.
func newDoomed(t *testing.T, output, spec, command string) *doomed {
	d := &doomed{Cmd: exec.CommandContext(t.Context(), "sh", "-c", command), t: t}
	specFile := filepath.Join(t.TempDir(), "spec.yaml")
	d.Dir, d.Env, d.Stderr = t.TempDir(), append(os.Environ(), "SPEC="+specFile), &d.stderr
	d.output = filepath.Join(d.Dir, output)
	d.check(errors.Join(os.WriteFile(d.output, []byte(earlier), 0o666), os.WriteFile(specFile, []byte(spec), 0o666)))
	return d
}

func (d *doomed) check(err error) {
	d.t.Helper()
	if err != nil {
		d.t.Fatal(err)
	}
}

// ends checks the status as a shell gives it, the message, and that the folder is as it was.
func (d *doomed) ends(status int, says string) {
	d.t.Helper()
	if d.Process == nil {
		d.check(d.Start())
	}
	_ = d.Wait() // the status tells
	got := d.ProcessState.ExitCode()
	if wait := d.ProcessState.Sys().(syscall.WaitStatus); wait.Signaled() {
		got = 128 + int(wait.Signal())
	}
	if text := d.stderr.String(); got != status || !strings.Contains(text, says) || says == "" && text != "" || strings.Count(text, "error[") > 1 {
		d.t.Errorf("%s: got status %d and %q, want %d and %q", d.Args[2], got, text, status, says)
	}
	content, err := os.ReadFile(d.output)
	if entries, _ := os.ReadDir(d.Dir); err != nil || string(content) != earlier || len(entries) != 1 {
		d.t.Errorf("%s: the folder holds %v, and the output %.40q: %v", d.Args[2], entries, content, err)
	}
}

// A cap on a file's size stands in for the disk: the first bytes are written, and then no more.
func TestAFullDisk(t *testing.T) {
	for output, command := range map[string]string{"a.svg": "render", "a.png": "render", "a.pdf": "render", "a.csv": "data"} {
		newDoomed(t, output, manyPoints, "ulimit -f 1; exec prism "+command+" $SPEC -o "+output).ends(exitFailed, output+" cannot be written")
	}
	for _, command := range []string{"render $SPEC", "data $SPEC", "explain $SPEC", "schema", "--help"} {
		newDoomed(t, "a", manyPoints, "exec prism "+command+" >/dev/full").ends(exitFailed, "no space left")
	}
}

func TestAReadOnlyFolder(t *testing.T) {
	d := newDoomed(t, "a.svg", "", "exec prism render - -o a.svg")
	d.Stdin = strings.NewReader(manyPoints)
	d.check(os.Chmod(d.Dir, 0o555))
	t.Cleanup(func() { d.check(os.Chmod(d.Dir, 0o777)) })
	if os.Getuid() == 0 {
		// Root may write anywhere, so the command runs as nobody, who has to reach it and the folder.
		program, err := exec.LookPath("prism")
		d.check(err)
		binary, err := os.ReadFile(program)
		d.check(err)
		bin := t.TempDir()
		d.check(errors.Join(os.WriteFile(filepath.Join(bin, "prism"), binary, 0o755), os.Chmod(bin, 0o755), os.Chmod(filepath.Dir(bin), 0o755)))
		d.Env = append(d.Env, "PATH="+bin)
		d.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
	}
	if err := d.Start(); err != nil {
		t.Skip("the command cannot be run as another user:", err)
	}
	d.ends(exitFailed, "a.svg cannot be written: permission denied")
}

func TestAClosedPipe(t *testing.T) {
	for _, command := range []string{"render", "data"} {
		d := newDoomed(t, "a", manyPoints, "exec prism "+command+" $SPEC")
		r, w, err := os.Pipe()
		d.check(errors.Join(err, r.Close()))
		d.Stdout = w
		d.ends(128+int(syscall.SIGPIPE), "")
		d.check(w.Close())
	}
}

func TestAnInterruptWhileWriting(t *testing.T) {
	// This chart would come to gigabytes.
	spec := "data: {sequence: {start: 0, stop: 1e5}}\nmark: {type: point, tooltip: " + strings.Repeat("x", 50_000) + "}"
	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM} {
		d := newDoomed(t, "a.svg", spec, "exec prism render $SPEC -o a.svg")
		d.check(d.Start())
		for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
			if entries, _ := os.ReadDir(d.Dir); len(entries) > 1 {
				break
			}
		}
		d.check(d.Process.Signal(signal))
		d.ends(exitInterrupted, "CANCELLED")
	}
}

func TestAnInterruptWhileReading(t *testing.T) {
	for _, spec := range []string{"$SPEC", "-"} {
		d := newDoomed(t, "a.svg", rowsOnStdin, "exec prism render "+spec+" -o a.svg")
		in, err := d.StdinPipe()
		d.check(errors.Join(err, d.Start()))
		// This is more than a pipe holds, so the command is reading by the time that it has been written.
		_, err = io.Copy(in, bytes.NewReader(bytes.Repeat([]byte("1\n"), 1<<20)))
		d.check(errors.Join(err, d.Process.Signal(os.Interrupt)))
		d.ends(exitInterrupted, "CANCELLED")
	}
}

func TestAnInterruptAfterTheLastWrite(t *testing.T) {
	path, interrupted := filepath.Join(t.TempDir(), "a"), make(chan struct{})
	err := (&app{interrupted: interrupted}).writeTo(path, func(w io.Writer) error {
		defer close(interrupted)
		_, err := io.WriteString(w, "all of it")
		return err
	})
	if left, _ := os.ReadDir(filepath.Dir(path)); err == nil || len(left) > 0 {
		t.Errorf("got %v, and the folder holds %v", err, left)
	}
}
