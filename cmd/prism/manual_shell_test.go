//go:build unix

package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/interp"
	"mvdan.cc/sh/v3/syntax"
)

// shell is a reader's terminal, in a folder that holds only a copy of examples. It runs no program but ours.
type shell struct {
	t       *testing.T
	runner  *interp.Runner
	printed transcript
	// standIns has the real address of each server that a page finds on localhost, by the page's port.
	standIns map[string]func() string
}

// transcript is a strings.Builder that the commands of a pipeline can share.
type transcript struct {
	mu   sync.Mutex
	text strings.Builder
}

func (t *transcript) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.Write(p)
}

func newShell(t *testing.T) *shell {
	sh, dir := &shell{t: t}, t.TempDir()
	sh.standIns = standIns(t)
	if err := os.CopyFS(filepath.Join(dir, "examples"), os.DirFS(filepath.Join(repository, "examples"))); err != nil {
		t.Fatal(err)
	}
	// TestMain has put this program on the PATH, as prism.
	env := expand.ListEnviron("PATH="+os.Getenv("PATH"), "GORACE=atexit_sleep_ms=0", "GOCOVERDIR="+t.TempDir(), "HOME="+t.TempDir(), "USER=reader",
		"AWS_ENDPOINT_URL=http://localhost:9000", "AWS_ACCESS_KEY_ID=test", "AWS_SECRET_ACCESS_KEY=test")
	var err error
	sh.runner, err = interp.New(interp.Dir(dir), interp.Env(env), interp.StdIO(nil, &sh.printed, &sh.printed), interp.Params("-e", "-o", "pipefail"),
		interp.ExecHandlers(func(interp.ExecHandlerFunc) interp.ExecHandlerFunc { return sh.exec }))
	if err != nil {
		t.Fatal(err)
	}
	return sh
}

func (sh *shell) save(name, text string) {
	path := filepath.Join(sh.runner.Dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
		sh.t.Fatal(err)
	}
}

// runBlock runs a block of sh, or each command of a console block, whose output must be as shown. There, … stands for any text.
func (sh *shell) runBlock(b block) {
	steps := []string{b.text}
	if b.language == "console" {
		if steps = strings.Split("\n"+strings.TrimSuffix(b.text, "\n"), "\n$ ")[1:]; len(steps) == 0 {
			sh.t.Errorf("%s: a console block needs a command, after $", b)
		}
	}
	for _, script := range steps {
		shown := ""
		if b.language == "console" {
			script, shown, _ = strings.Cut(script, "\n")
		}
		switch {
		case b.notRun:
			sh.checkNames(b, script)
		case b.language == "sh":
			sh.succeed(b, script)
		default:
			printed, err := sh.run(b, script)
			pattern := regexp.MustCompile(`(?s)\A` + strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSpace(shown)), "…", ".*") + `\z`)
			if !pattern.MatchString(strings.TrimSpace(printed)) || err != nil && !shownFailure.MatchString(shown) {
				sh.t.Errorf("%s: %s: %v\nThe page shows:\n%s\nIt printed:\n%s", b, script, err, shown, printed)
			}
		}
	}
}

var shownFailure = regexp.MustCompile(`(?m)error\[|^FAIL |^prism: `)

// succeed runs a script, which must give no warning either.
func (sh *shell) succeed(b block, script string) {
	if printed, err := sh.run(b, script); err != nil || strings.Contains(printed, "warning[") {
		sh.t.Errorf("%s: %v\n%s\n%s", b, err, script, printed[max(0, len(printed)-1500):])
	}
}

func (sh *shell) run(b block, script string) (printed string, err error) {
	sh.printed.text.Reset()
	err = sh.runner.Run(sh.t.Context(), sh.parse(b, script))
	return sh.printed.text.String(), err
}

func (sh *shell) parse(b block, script string) *syntax.File {
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		sh.t.Fatalf("%s: %v", b, err)
	}
	return file
}

func (sh *shell) checkNames(b block, script string) {
	syntax.Walk(sh.parse(b, script), func(node syntax.Node) bool {
		if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 0 {
			var words []string
			for _, word := range call.Args {
				words = append(words, script[word.Pos().Offset():word.End().Offset()])
			}
			checkNames(sh.t, b.String(), words)
		}
		return true
	})
}

// exec runs one command of a script.
func (sh *shell) exec(ctx context.Context, args []string) error {
	hc := interp.HandlerCtx(ctx)
	var env []string
	for name, v := range hc.Env.Each {
		if v.Exported {
			env = append(env, name+"="+v.String())
		}
	}
	args = slices.Clone(args)
	if err := errors.Join(sh.redirect(args), sh.redirect(env)); err != nil {
		return err
	}
	if tool := tools[args[0]]; tool != nil {
		return tool(ctx, hc, args[1:])
	}
	if args[0] != "prism" && !filepath.IsAbs(args[0]) {
		return fmt.Errorf("the test has no %s; say <!-- not run: WHY -->", args[0])
	}
	cmd := exec.CommandContext(sh.t.Context(), args[0], args[1:]...)
	cmd.Dir, cmd.Env = hc.Dir, env
	if len(args) > 1 && args[1] == "serve" || slices.Contains(args, "--watch") || slices.Contains(args, "--follow") {
		return sh.leaveRunning(cmd, hc.Stdout)
	}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = hc.Stdin, hc.Stdout, hc.Stderr
	err := cmd.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return interp.ExitStatus(exit.ExitCode())
	}
	return err
}

var (
	localAddress = regexp.MustCompile(`(?:localhost|127\.0\.0\.1):(\d+)`)
	servedAt     = regexp.MustCompile(`^serving .* at http://([^/]+)`)
)

// redirect puts the stand-ins' addresses into some words, and refuses any other host.
func (sh *shell) redirect(words []string) error {
	for i, word := range words {
		addresses := localAddress.FindAllStringSubmatch(word, -1)
		if len(addresses) == 0 && !outsideURL.MatchString(word) {
			continue
		}
		if len(addresses) != 1 || sh.standIns[addresses[0][1]] == nil {
			return fmt.Errorf("nothing stands in for %s; say <!-- not run: WHY -->", word)
		}
		words[i] = strings.Replace(word, addresses[0][0], sh.standIns[addresses[0][1]](), 1)
	}
	return nil
}

// leaveRunning starts a command that runs until it is interrupted, as in a second terminal, and waits for its first line.
func (sh *shell) leaveRunning(cmd *exec.Cmd, out io.Writer) error {
	if cmd.Args[1] == "serve" {
		cmd.Args = append(cmd.Args, "--listen", "127.0.0.1:0")
	}
	pipe, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	cmd.Stderr = cmd.Stdout
	if err := cmd.Start(); err != nil {
		return err
	}
	sh.t.Cleanup(func() { _ = cmd.Wait() }) // the end of the test has killed it
	line, err := bufio.NewReader(pipe).ReadString('\n')
	if err != nil || shownFailure.MatchString(line) {
		return fmt.Errorf("it stopped: %s", line)
	}
	if at := servedAt.FindStringSubmatch(line); at != nil {
		sh.standIns["7070"] = func() string { return at[1] }
		line = strings.Replace(line, at[1], "127.0.0.1:7070", 1)
	}
	_, err = io.WriteString(out, line)
	return err
}
