package terminal

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"
)

const (
	// quiet is how long a job runs before it is shown, and beat how often it is then drawn again.
	quiet, beat = time.Second, 100 * time.Millisecond
	clearLine   = "\r\x1b[K"
)

// Progress keeps the last line of a terminal up to date with a job that has run for over a second.
// Whatever else may reach that terminal has to pass through [Progress.Above] or [Progress.Until].
// A nil Progress shows nothing. It is safe for concurrent use.
type Progress struct {
	tty io.Writer
	// room returns the columns of the terminal, or 0 if the line may not be drawn now.
	room func() int

	mu      sync.Mutex
	job     *job // nil between jobs
	shown   bool
	midLine bool // other text has left the cursor inside a line, which drawing would erase
	waiting int  // reads that a person may be typing for
}

type job struct {
	name, unit          string
	done, failed, total int64
	started             time.Time
	timer               *time.Timer
}

// NewProgress returns the progress line of a terminal that takes escape codes.
func NewProgress(tty *os.File) *Progress {
	return &Progress{tty: tty, room: func() int {
		if !inFront(tty) {
			return 0
		} else if columns := measure(tty).Columns; columns > 0 {
			return columns
		}
		return 80
	}}
}

// Begin starts a job, and ends the one before.
func (p *Progress) Begin(name string) {
	if p == nil {
		return
	}
	p.End()
	p.mu.Lock()
	defer p.mu.Unlock()
	j := &job{name: name, started: time.Now()}
	p.job, j.timer = j, time.AfterFunc(quiet, func() { p.change(p.draw) })
}

// End erases the line, until the next job.
func (p *Progress) End() {
	p.change(func(j *job) {
		j.timer.Stop()
		p.erase()
		p.job = nil
	})
}

// Count has the job count things of a unit, such as "files". A total of 0 is not known.
func (p *Progress) Count(total int, unit string) {
	p.change(func(j *job) { j.total, j.unit = int64(total), unit })
}

// Step counts one thing as done.
func (p *Progress) Step(ok bool) {
	p.change(func(j *job) {
		if j.done++; !ok {
			j.failed++
		}
	})
}

// Reach says how many things are done.
func (p *Progress) Reach(done int64) { p.change(func(j *job) { j.done = done }) }

// change calls f under the lock, if there is a job.
func (p *Progress) change(f func(*job)) {
	if p == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.job != nil {
		f(p.job)
	}
}

func (p *Progress) draw(j *job) {
	j.timer.Reset(beat)
	if p.midLine || p.waiting > 0 || time.Since(j.started) < quiet {
		return
	}
	// A line that reached the last column could wrap, and would then not be erased.
	if room := p.room(); room > 1 {
		_, _ = fmt.Fprintf(p.tty, "%s%.*s", clearLine, room-1, j.line()) // a display that fails is no reason to stop
		p.shown = true
	}
}

func (p *Progress) erase() {
	if p.shown {
		_, _ = io.WriteString(p.tty, clearLine) // as in draw
		p.shown = false
	}
}

func (j *job) line() string {
	const width = 20
	line := j.name + ": "
	if j.total > 0 {
		line += fmt.Sprintf("[%-*s] %d/%d %s, ", width, strings.Repeat("#", int(width*min(j.done, j.total)/j.total)), j.done, j.total, j.unit)
	} else if j.done > 0 && j.unit != "" {
		line += fmt.Sprintf("%d %s, ", j.done, j.unit)
	}
	if j.failed > 0 {
		line += fmt.Sprintf("%d failed, ", j.failed)
	}
	return fmt.Sprintf("%s%.1f s", line, time.Since(j.started).Seconds())
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(text []byte) (int, error) { return f(text) }

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(text []byte) (int, error) { return f(text) }

// Above wraps a writer to the same terminal, whose text then goes above the line.
func (p *Progress) Above(w io.Writer) io.Writer {
	if p == nil {
		return w
	}
	return writerFunc(func(text []byte) (int, error) {
		p.mu.Lock()
		defer p.mu.Unlock()
		if len(text) > 0 {
			p.erase()
			p.midLine = text[len(text)-1] != '\n'
		}
		return w.Write(text)
	})
}

// Until wraps a writer whose text may come out on the terminal at any time, such as a pipe to a pager. A write ends the job's line.
func (p *Progress) Until(w io.Writer) io.Writer {
	if p == nil {
		return w
	}
	return writerFunc(func(text []byte) (int, error) {
		p.End()
		return w.Write(text)
	})
}

// After wraps a reader that a person may be typing into. While it waits nothing is shown, and the job's time then starts again.
// Unless it is a terminal only its first read counts, during which the program before it in a pipe may be asking for a password.
func (p *Progress) After(r io.Reader, isTerminal bool) io.Reader {
	if p == nil {
		return r
	}
	flowing := false
	return readerFunc(func(text []byte) (int, error) {
		if !flowing {
			flowing = !isTerminal
			p.wait(1)
			defer p.wait(-1)
		}
		return r.Read(text)
	})
}

func (p *Progress) wait(reads int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.erase()
	if p.waiting += reads; p.job != nil {
		p.job.started = time.Now()
	}
}
