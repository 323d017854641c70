//go:build integration

package server_test

import (
	"bufio"
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

var (
	prismPath   = flag.String("prism", "../bin/prism", "the `path` of the command")
	screenshots = flag.String("screenshots", "", "keep pictures of the page in this `folder`")
)

// command returns a run of prism in a folder, with none of this process's settings.
func command(t *testing.T, dir string, args ...string) *exec.Cmd {
	path, err := filepath.Abs(*prismPath)
	must(t, err)
	cmd := exec.Command(path, args...)
	cmd.Dir, cmd.Env = dir, []string{"HOME=" + dir}
	return cmd
}

// startServe runs prism serve until the test ends, and returns the page's address.
func startServe(t *testing.T, dir, token string) string {
	cmd := command(t, dir, "serve", ".", "--listen", "127.0.0.1:0", "--poll", "200ms", "--offline")
	cmd.Env = append(cmd.Env, "PRISM_TOKEN="+token)
	stderr, err := cmd.StderrPipe()
	must(t, err)
	must(t, cmd.Start())
	t.Cleanup(func() {
		must(t, cmd.Process.Signal(os.Interrupt))
		must(t, cmd.Wait())
	})
	line, _ := bufio.NewReader(stderr).ReadString('\n')
	_, address, ok := strings.Cut(strings.TrimSpace(line), " at ")
	if !ok {
		t.Fatalf("prism serve said %q", line)
	}
	return address
}

// tab is a page in headless Chromium. An exception or a breach of the page's policy fails the test.
type tab struct {
	t   *testing.T
	ctx context.Context
}

func openTab(t *testing.T, address string) tab {
	path, err := exec.LookPath("chromium")
	must(t, err)
	// chromedp adds a new, empty profile, and --no-sandbox for root.
	options := []chromedp.ExecAllocatorOption{chromedp.ExecPath(path)}
	for name := range strings.FieldsSeq("headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update disable-sync") {
		options = append(options, chromedp.Flag(name, true))
	}
	ctx, endBrowser := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, endTab := chromedp.NewContext(ctx)
	heard := make(chan struct{})
	b := tab{t, ctx}
	t.Cleanup(endBrowser)
	b.do(chromedp.EmulateViewport(1280, 900))
	// A picture of the whole page has no scroll bar, and must have the layout that was measured.
	_, err = chromedp.Call(ctx, emulation.SetScrollbarsHidden, emulation.SetScrollbarsHiddenParams{Hidden: true})
	must(t, err)
	messages := chromedp.Console(ctx)
	go func() {
		defer close(heard)
		for m, err := range messages {
			if err != nil {
				return
			} else if m.IsException() || m.Source == "security" {
				t.Errorf("the browser says: %v", m)
			}
		}
	}()
	t.Cleanup(func() { endTab(); <-heard })
	b.do(chromedp.Navigate(address))
	return b
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	must(b.t, chromedp.Do(b.ctx, steps...))
}

func evaluate[T any](b tab, script string, args ...any) T {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](fmt.Sprintf(script, args...)))
	must(b.t, err)
	return value
}

// await waits for an expression to be true.
func (b tab) await(script string, args ...any) {
	b.t.Helper()
	script = fmt.Sprintf(script, args...)
	for start := time.Now(); !evaluate[bool](b, "Boolean(%s)", script); time.Sleep(100 * time.Millisecond) {
		if time.Since(start) > time.Minute {
			b.t.Fatalf("this never became true: %s\nThe page says:\n%s", script, evaluate[string](b, "document.body.innerText"))
		}
	}
}

// shows waits for an element to have a text, or with a "!" before it, to lack it.
func (b tab) shows(selector, text string) {
	b.t.Helper()
	text, lacks := strings.CutPrefix(text, "!")
	b.await("document.querySelector(%q)?.textContent.includes(%q) === %t", selector, text, !lacks)
}

// box returns an element's place in the window: left, top, right and bottom.
func (b tab) box(selector string) [4]float64 {
	b.t.Helper()
	return evaluate[[4]float64](b, "(({left, top, right, bottom}) => [left, top, right, bottom])(document.querySelector(%q).getBoundingClientRect())", selector)
}

func (b tab) click(selector string) {
	b.t.Helper()
	evaluate[bool](b, "!document.querySelector(%q).scrollIntoView({block: 'nearest'})", selector)
	at := b.box(selector)
	b.do(chromedp.MouseClickXY((at[0]+at[2])/2, (at[1]+at[3])/2))
}

// picture returns a PNG of the whole page, once every chart has arrived.
func (b tab) picture(name string) []byte {
	b.t.Helper()
	b.await(`!document.querySelector("figure:empty, [aria-busy=true]") && document.getAnimations().length === 0`)
	png, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
	must(b.t, err)
	if *screenshots != "" {
		must(b.t, os.MkdirAll(*screenshots, 0o777))
		must(b.t, os.WriteFile(filepath.Join(*screenshots, name+".png"), png, 0o666))
	}
	return png
}
