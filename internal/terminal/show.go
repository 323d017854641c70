package terminal

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"fmt"
	"hash/crc32"
	"image/png"
	"io"
	"math"
	"slices"
	"strings"
)

// A chart's own pixels suit a cell of this size, which also stands in for one that is not known.
const usualCellWidth, usualCellHeight = 8, 16

// Scale returns by how much to enlarge a chart, so that its text is sharp and about as large as the terminal's.
func (s Screen) Scale() float64 {
	switch {
	case s.CellHeight > 0 && s.Protocol != ITerm2: // iTerm2 counts in points, and not the display's pixels
		return min(max(math.Round(float64(s.CellHeight)/usualCellHeight*4)/4, 1), 4)
	case s.Protocol == Sixel:
		return 1
	}
	return 2
}

// Show writes a PNG that was drawn at [Screen.Scale], shrunk to the terminal's width if need be, and starts a new line.
func (s Screen) Show(w io.Writer, picture []byte) error {
	size, err := png.DecodeConfig(bytes.NewReader(picture))
	if err != nil {
		return err
	}
	cellWidth, cellHeight := float64(s.CellWidth), float64(s.CellHeight)
	measured := cellWidth > 0 && cellHeight > 0 && s.Protocol != ITerm2
	if !measured {
		cellWidth, cellHeight = usualCellWidth*s.Scale(), usualCellHeight*s.Scale()
	}
	needed := int(math.Ceil(float64(size.Width) / cellWidth))
	columns := min(needed, cmp.Or(s.Columns, needed))
	rows := int(math.Ceil(float64(size.Height) / cellHeight * float64(columns) / float64(needed)))

	var out bytes.Buffer
	switch {
	case s.Protocol == Sixel:
		if err := s.sixel(&out, picture, columns*int(cellWidth)); err != nil {
			return err
		}
	case s.Protocol == ITerm2:
		s.iterm2(&out, picture, columns)
	case s.Tmux:
		s.placeholders(&out, picture, columns, rows)
	case measured && columns == needed:
		s.kitty(&out, picture, "")
	default:
		s.kitty(&out, picture, fmt.Sprintf("c=%d,", columns))
	}
	out.WriteByte('\n')
	_, err = out.WriteTo(w)
	return err
}

// send writes one escape sequence, wrapped so that tmux passes it on.
func (s Screen) send(out *bytes.Buffer, format string, args ...any) {
	sequence := fmt.Sprintf(format, args...)
	if s.Tmux {
		sequence = "\x1bPtmux;" + strings.ReplaceAll(sequence, "\x1b", "\x1b\x1b") + "\x1b\\"
	}
	out.WriteString(sequence)
}

func encoded(data []byte) []byte { return base64.StdEncoding.AppendEncode(nil, data) }

// kitty sends chunks of the greatest size that the protocol allows. With q=2 the terminal does not reply.
func (s Screen) kitty(out *bytes.Buffer, picture []byte, keys string) {
	keys = "a=T,f=100," + keys
	for rest := encoded(picture); len(rest) > 0; keys = "" {
		chunk := rest[:min(len(rest), 4096)]
		rest = rest[len(chunk):]
		s.send(out, "\x1b_G%sq=2,m=%d;%s\x1b\\", keys, min(len(rest), 1), chunk)
	}
}

// rowMarks are the first of the combining marks by which the kitty protocol numbers rows and columns.
const rowMarks = "\u0305\u030d\u030e\u0310\u0312\u033d\u033e\u033f\u0346\u034a\u034b\u034c\u0350\u0351\u0352\u0357\u035b\u0363\u0364\u0365" +
	"\u0366\u0367\u0368\u0369\u036a\u036b\u036c\u036d\u036e\u036f\u0483\u0484\u0485\u0486\u0487\u0592\u0593\u0594\u0595\u0597"

// placeholders shows a kitty picture through text that stands for it, which tmux can move and scroll like any other.
func (s Screen) placeholders(out *bytes.Buffer, picture []byte, columns, rows int) {
	marks := []rune(rowMarks)
	if rows > len(marks) {
		columns, rows = max(columns*len(marks)/rows, 1), len(marks)
	}
	// An id that was used before would replace that picture. Its low byte is the text's colour,
	// as one of 256 because tmux may round any other, and its high byte is a third mark.
	sum := crc32.ChecksumIEEE(picture)
	low, high := sum%240+16, sum/240%uint32(len(marks))
	s.kitty(out, picture, fmt.Sprintf("U=1,i=%d,c=%d,r=%d,", high<<24|low, columns, rows))
	const cell = "\U0010EEEE" // with no marks, it continues the one to its left
	for row := range rows {
		if row > 0 {
			out.WriteByte('\n')
		}
		fmt.Fprintf(out, "\x1b[38;5;%dm%s%c%c%c%s\x1b[39m", low, cell, marks[row], marks[0], marks[high], strings.Repeat(cell, columns-1))
	}
}

// iterm2 sends the picture whole if it can, since only iTerm2 3.5 and a few others take it in parts.
func (s Screen) iterm2(out *bytes.Buffer, picture []byte, columns int) {
	const longest = 1_000_000 // iTerm2 and tmux both drop a sequence of over 1 MiB
	keys, text := fmt.Sprintf("inline=1;size=%d;width=%d", len(picture), columns), encoded(picture)
	if len(text) <= longest {
		s.send(out, "\x1b]1337;File=%s:%s\a", keys, text)
		return
	}
	s.send(out, "\x1b]1337;MultipartFile=%s\a", keys)
	for part := range slices.Chunk(text, longest) {
		s.send(out, "\x1b]1337;FilePart=%s\a", part)
	}
	s.send(out, "\x1b]1337;FileEnd\a")
}
