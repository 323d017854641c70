package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"
)

// progressBar keeps one line of a terminal up to date with how far a job has come.
// A nil bar shows nothing. It is safe for concurrent use.
type progressBar struct {
	terminal io.Writer
	text     io.Writer // where diagnostics go
	unit     string
	total    int
	started  time.Time
	stop     func()

	mu           sync.Mutex
	done, failed int
	ended        bool
}

// progress shows a count of things, such as "files", until its end is called. Meanwhile whatever goes to
// standard error is written above it. It returns nil if standard error is not a terminal that can rewrite a line.
func (a *app) progress(total int, unit string) *progressBar {
	if a.terminal == nil || a.style == "json" || os.Getenv("TERM") == "dumb" || total == 0 {
		return nil
	}
	p := &progressBar{terminal: a.terminal, text: a.stderr, unit: unit, total: total, started: time.Now()}
	ticker, stopped := time.NewTicker(100*time.Millisecond), make(chan struct{})
	a.stderr, p.stop = p, func() {
		ticker.Stop()
		close(stopped)
		a.stderr = p.text
	}
	p.draw()
	go func() {
		for {
			select {
			case <-ticker.C:
				p.draw()
			case <-stopped:
				return
			}
		}
	}()
	return p
}

// clearLine returns to the start of the line, and erases it.
const clearLine = "\r\x1b[K"

// step counts one thing as done.
func (p *progressBar) step(ok bool) {
	if p == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.done++; !ok {
		p.failed++
	}
}

func (p *progressBar) draw() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.ended {
		_, _ = io.WriteString(p.terminal, clearLine+p.line()) // a display that fails is no reason to stop
	}
}

func (p *progressBar) line() string {
	const width = 20
	filled := width * min(p.done, p.total) / p.total
	line := fmt.Sprintf("[%s%s] %d/%d %s", strings.Repeat("#", filled), strings.Repeat(" ", width-filled), p.done, p.total, p.unit)
	if p.failed > 0 {
		line += fmt.Sprintf(", %d failed", p.failed)
	}
	return fmt.Sprintf("%s, %.1f s", line, time.Since(p.started).Seconds())
}

// Write takes whole lines. The next tick draws the count again below them.
func (p *progressBar) Write(lines []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	_, _ = io.WriteString(p.terminal, clearLine)
	return p.text.Write(lines)
}

// end leaves the last count on the terminal.
func (p *progressBar) end() {
	if p == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stop()
	p.ended = true
	_, _ = io.WriteString(p.terminal, clearLine+p.line()+"\n")
}
