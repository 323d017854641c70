// Package terminal puts more than text on a terminal: a PNG, by the kitty, iTerm2 or sixel protocol, and a line of [Progress].
//
// [Detect] finds which protocol a terminal knows, and never waits long for its answer. [Screen.Show] writes the picture.
package terminal

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Protocol is a way to send pictures.
type Protocol string

// The protocols.
const (
	None   Protocol = "none"
	Kitty  Protocol = "kitty"
	ITerm2 Protocol = "iterm2"
	Sixel  Protocol = "sixel"
)

// Screen is what is known of a terminal. A number that is not known is 0.
type Screen struct {
	Protocol Protocol
	// Tmux says that tmux is in between.
	Tmux                  bool
	Columns               int
	CellWidth, CellHeight int // in pixels
	// Colors, MaxWidth and MaxHeight are the limits of a sixel picture.
	Colors, MaxWidth, MaxHeight int
}

// patience is how long a terminal, or tmux, has to answer. An answer that came later would land on the shell's prompt.
const patience = time.Second

// The questions. Every terminal answers the last, so once it has, there is nothing more to wait for.
const (
	askKitty = "\x1b_Gi=31,s=1,v=1,a=q,t=d,f=24;AAAA\x1b\\"
	askName  = "\x1b[>0q"
	askSizes = "\x1b[16t\x1b[?1;1;0S\x1b[?2;1;0S" // a cell's pixels; sixel's colours and greatest size
	askLast  = "\x1b[c"                           // the primary device attributes
)

// Detect finds out about the terminal behind a file. It takes the protocol that is given, unless that is empty.
func Detect(ctx context.Context, tty *os.File, given Protocol, getenv func(string) string) Screen {
	s := measure(tty)
	term, program := getenv("TERM"), getenv("TERM_PROGRAM")
	switch s.Tmux = getenv("TMUX") != ""; {
	case given != "":
		s.Protocol = given
	case s.Tmux:
		s.Protocol = throughTmux(ctx, tty)
	// These cannot show pictures or pass them on, and some would print the questions or take them for a title.
	case term == "dumb", term == "linux", strings.HasPrefix(term, "screen"), strings.HasPrefix(term, "tmux"), program == "Apple_Terminal":
	case term == "xterm-kitty", term == "xterm-ghostty":
		s.Protocol = Kitty
	case program == "iTerm.app", program == "WezTerm", program == "mintty":
		s.Protocol = ITerm2
	default:
		s.read(ask(ctx, tty, askKitty+askName+askSizes+askLast))
	}
	s.Protocol = cmp.Or(s.Protocol, None)
	return s
}

// read takes in a terminal's answers.
func (s *Screen) read(answers []byte) {
	if size := numbers(answers, `\[6;(\d+;\d+)t`); size != nil {
		s.CellHeight, s.CellWidth = size[0], size[1]
	}
	if colors := numbers(answers, `\[\?1;0;(\d+)S`); colors != nil {
		s.Colors = colors[0]
	}
	if size := numbers(answers, `\[\?2;0;(\d+;\d+)S`); size != nil {
		s.MaxWidth, s.MaxHeight = size[0], size[1]
	}
	switch {
	case bytes.Contains(answers, []byte("\x1bP>|iTerm2")), bytes.Contains(answers, []byte("\x1bP>|WezTerm")):
		s.Protocol = ITerm2
	case bytes.Contains(answers, []byte("\x1b_Gi=31;OK")):
		s.Protocol = Kitty
	case hasSixel(answers):
		s.Protocol = Sixel
	}
}

const lastAnswer = `\[\?([\d;]*)c`

// hasSixel looks for the attribute 4. The first number is not an attribute, but the terminal's class.
func hasSixel(answers []byte) bool {
	attributes := numbers(answers, lastAnswer)
	return attributes != nil && slices.Contains(attributes[1:], 4)
}

// numbers returns those of the first answer that has a form, or nil.
func numbers(answers []byte, form string) (values []int) {
	if match := regexp.MustCompile("\x1b" + form).FindSubmatch(answers); match != nil {
		for digits := range strings.SplitSeq(string(match[1]), ";") {
			n, _ := strconv.ParseUint(digits, 10, 16) // one that is left out is 0, and one too great is the greatest
			values = append(values, int(n))
		}
	}
	return values
}

// throughTmux asks tmux about the terminal outside it, whose own answers it would not pass back reliably.
func throughTmux(ctx context.Context, tty *os.File) Protocol {
	limited, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	tmux := exec.CommandContext(limited, "tmux", "display-message", "-p", "#{allow-passthrough}|#{client_termfeatures}|#{client_termname} #{client_termtype}")
	tmux.WaitDelay = patience
	out, err := tmux.Output()
	parts := strings.SplitN(string(out), "|", 3)
	if err != nil || len(parts) < 3 {
		return None
	}
	// Before version 3.3 there was no such option, and tmux passed everything through.
	passes := parts[0] != "off" && parts[0] != "0"
	switch {
	case passes && (strings.Contains(parts[2], "kitty") || strings.Contains(parts[2], "ghostty")):
		return Kitty
	case strings.Contains(parts[1], "sixel") && hasSixel(ask(ctx, tty, askLast)):
		return Sixel
	}
	return None
}
