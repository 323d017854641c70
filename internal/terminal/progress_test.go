package terminal

import (
	"io"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// display is a terminal that knows only how to erase its last line.
type display struct {
	mu   sync.Mutex
	text string
}

func (d *display) Write(p []byte) (int, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	text, erases := strings.CutPrefix(string(p), clearLine)
	if erases {
		d.text = d.text[:strings.LastIndexByte(d.text, '\n')+1]
	}
	d.text += text
	return len(p), nil
}

// onDisplay runs a test on a clock that moves only when all are waiting. Its after says what is shown once some time has passed.
func onDisplay(t *testing.T, columns int, test func(p *Progress, d *display, after func(time.Duration, string))) {
	synctest.Test(t, func(t *testing.T) {
		d := &display{}
		p := &Progress{tty: d, room: func() int { return columns }}
		defer p.End()
		p.Begin("render")
		test(p, d, func(wait time.Duration, want string) {
			t.Helper()
			time.Sleep(wait)
			synctest.Wait()
			d.mu.Lock()
			defer d.mu.Unlock()
			if d.text != want {
				t.Errorf("the terminal shows %q, want %q", d.text, want)
			}
		})
	})
}

func TestProgressWaitsASecondAndLeavesNothing(t *testing.T) {
	onDisplay(t, 80, func(p *Progress, _ *display, after func(time.Duration, string)) {
		after(quiet-1, "")
		after(1, "render: 1.0 s")
		p.Count(4, "charts")
		p.Step(true)
		p.Step(false)
		after(beat, "render: [##########          ] 2/4 charts, 1 failed, 1.1 s")
		p.Begin("append")
		p.Count(0, "rows")
		p.Reach(500)
		after(quiet-1, "")
		after(1, "append: 500 rows, 1.0 s")
		p.End()
		after(time.Minute, "")
	})
}

func TestProgressKeepsClearOfOtherText(t *testing.T) {
	onDisplay(t, 80, func(p *Progress, d *display, after func(time.Duration, string)) {
		after(quiet, "render: 1.0 s")
		_, _ = io.WriteString(p.Above(d), "half a ")
		after(time.Second, "half a ")
		_, _ = io.WriteString(p.Above(d), "line\n")
		after(beat, "half a line\nrender: 2.1 s")
		_, _ = io.WriteString(p.Until(io.Discard), "to a pager\n")
		after(time.Minute, "half a line\n")
	})
}

func TestProgressFitsTheTerminal(t *testing.T) {
	for columns, want := range map[int]string{8: "render:", 0: ""} {
		onDisplay(t, columns, func(_ *Progress, _ *display, after func(time.Duration, string)) { after(quiet, want) })
	}
}

func TestProgressWaitsForWhatIsTyped(t *testing.T) {
	for isTerminal, between := range map[bool]string{true: "", false: "render: 2.0 s"} {
		onDisplay(t, 80, func(p *Progress, _ *display, after func(time.Duration, string)) {
			in, keys := io.Pipe()
			go io.Copy(io.Discard, p.After(in, isTerminal)) //nolint:errcheck // neither end fails
			after(time.Minute, "")
			_, _ = io.WriteString(keys, "mark: bar\n")
			after(quiet-1, "")
			after(quiet+1, between)
			_ = keys.Close()
			after(0, between)
		})
	}
}
