package terminal

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

func encode(t *testing.T, width, height int, at func(x, y int) color.NRGBA) []byte {
	t.Helper()
	picture := image.NewNRGBA(image.Rect(0, 0, width, height))
	for i := range width * height {
		picture.SetNRGBA(i%width, i/width, at(i%width, i/width))
	}
	var out bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.NoCompression}).Encode(&out, picture); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func noise(t *testing.T, width, height int) []byte {
	random := rand.New(rand.NewPCG(1, 2))
	return encode(t, width, height, func(int, int) color.NRGBA { return color.NRGBA{uint8(random.Uint32()), uint8(random.Uint32()), 0, 255} })
}

func show(t *testing.T, s Screen, picture []byte) string {
	t.Helper()
	var out strings.Builder
	if err := s.Show(&out, picture); err != nil {
		t.Fatal(err)
	}
	text, ok := strings.CutSuffix(out.String(), "\n")
	if !ok {
		t.Error("the prompt would not start on a new line")
	}
	return text
}

func expectPayload(t *testing.T, payload string, picture []byte) {
	t.Helper()
	if got, err := base64.StdEncoding.DecodeString(payload); err != nil || !bytes.Equal(got, picture) {
		t.Errorf("the payload is not the picture: %v", err)
	}
}

// readKitty checks the rules for chunks, and returns the first one's keys and the text that follows the last.
func readKitty(t *testing.T, text string, picture []byte) (keys, rest string) {
	t.Helper()
	var payload strings.Builder
	for more := true; more; {
		var command string
		command, text, _ = strings.Cut(text, "\x1b\\")
		control, chunk, _ := strings.Cut(command, ";")
		if more = strings.HasSuffix(control, "m=1"); keys == "" {
			keys = strings.TrimPrefix(control, "\x1b_G")
		} else if control != "\x1b_Gq=2,m=1" && control != "\x1b_Gq=2,m=0" {
			t.Fatalf("a later chunk has the keys %q", control)
		}
		if !strings.HasPrefix(control, "\x1b_G") || len(chunk) > 4096 || more && len(chunk)%4 != 0 {
			t.Fatalf("%q has a chunk of %d bytes", control, len(chunk))
		}
		payload.WriteString(chunk)
	}
	expectPayload(t, payload.String(), picture)
	return keys, text
}

func TestKitty(t *testing.T) {
	picture := noise(t, 160, 40)
	for s, want := range map[Screen]string{
		{Protocol: Kitty, Columns: 80, CellWidth: 8, CellHeight: 16}: "a=T,f=100,q=2,m=1",
		{Protocol: Kitty, Columns: 12, CellWidth: 8, CellHeight: 16}: "a=T,f=100,c=12,q=2,m=1",
		{Protocol: Kitty}: "a=T,f=100,c=10,q=2,m=1",
	} {
		if keys, rest := readKitty(t, show(t, s, picture), picture); keys != want || rest != "" {
			t.Errorf("%+v: got %q and then %q, want %q", s, keys, rest, want)
		}
	}
}

func TestKittyThroughTmux(t *testing.T) {
	picture := noise(t, 160, 40)
	text := show(t, Screen{Protocol: Kitty, Tmux: true, Columns: 80, CellWidth: 8, CellHeight: 16}, picture)
	text = regexp.MustCompile("\x1bPtmux;((?:[^\x1b]|\x1b\x1b)*)\x1b\\\\").ReplaceAllString(text, "$1")
	keys, cells := readKitty(t, strings.ReplaceAll(text, "\x1b\x1b", "\x1b"), picture)
	var id int
	if _, err := fmt.Sscanf(keys, "a=T,f=100,U=1,i=%d,c=20,r=3,q=2", &id); err != nil || id&0xffff00 != 0 {
		t.Fatalf("%s: %v", keys, err)
	}
	// A cell has its row, its column and the id's high byte as marks, and the low byte as its colour.
	var want []string
	for _, row := range "\u0305\u030d\u030e" {
		want = append(want, fmt.Sprintf("\x1b[38;5;%dm\U0010EEEE%c\u0305%c%s\x1b[39m", id&255, row, []rune(rowMarks)[id>>24], strings.Repeat("\U0010EEEE", 19)))
	}
	if cells != strings.Join(want, "\n") {
		t.Errorf("got %+q", cells)
	}
}

func TestITerm2(t *testing.T) {
	s, small, large := Screen{Protocol: ITerm2, Columns: 30}, noise(t, 160, 40), noise(t, 640, 480)
	payload, ok := strings.CutPrefix(show(t, s, small), fmt.Sprintf("\x1b]1337;File=inline=1;size=%d;width=10:", len(small)))
	if expectPayload(t, strings.TrimSuffix(payload, "\a"), small); !ok || !strings.HasSuffix(payload, "\a") {
		t.Errorf("got %.80q", payload)
	}
	parts := strings.Split(show(t, s, large), "\a")
	if len(parts) != 5 || parts[0] != fmt.Sprintf("\x1b]1337;MultipartFile=inline=1;size=%d;width=30", len(large)) || parts[3] != "\x1b]1337;FileEnd" || len(parts[1]) >= 1<<20 {
		t.Fatalf("got %.60q", parts)
	}
	expectPayload(t, strings.TrimPrefix(parts[1], "\x1b]1337;FilePart=")+strings.TrimPrefix(parts[2], "\x1b]1337;FilePart="), large)
}

// readSixel paints as a terminal does, and returns rows of pixels and the number of colours. Every pixel must be painted once.
func readSixel(t *testing.T, text string) (rows [][]shade, colors int) {
	t.Helper()
	whole := regexp.MustCompile(`^\x1bP0;1;0q"1;1;(\d+);(\d+)(.*)\x1b\\$`).FindStringSubmatch(text)
	if whole == nil {
		t.Fatalf("not sixel: %.60q", text)
	}
	number := func(digits string) int { n, _ := strconv.Atoi(digits); return n }
	rows = make([][]shade, number(whole[2]))
	for y := range rows {
		rows[y] = make([]shade, number(whole[1]))
	}
	registers := map[string]shade{}
	var ink shade
	var x, top, painted int
	for _, m := range regexp.MustCompile(`#(\d+)(?:;2;(\d+);(\d+);(\d+))?|(?:!(\d+))?([?-~])|.`).FindAllStringSubmatch(whole[3], -1) {
		switch {
		case m[2] != "":
			registers[m[1]] = shade{uint8(number(m[2])), uint8(number(m[3])), uint8(number(m[4]))}
		case m[1] != "":
			ink = registers[m[1]]
		case m[6] != "":
			for end := x + max(number(m[5]), 1); x < end; x++ {
				for bit := range 6 {
					if (m[6][0]-'?')>>bit&1 == 1 {
						rows[top+bit][x], painted = ink, painted+1
					}
				}
			}
		case m[0] == "$":
			x = 0
		case m[0] == "-":
			x, top = 0, top+6
		default:
			t.Fatalf("a stray %q", m[0])
		}
	}
	if painted != len(rows)*len(rows[0]) {
		t.Errorf("painted %d pixels of %d × %d", painted, len(rows[0]), len(rows))
	}
	return rows, len(registers)
}

func TestSixel(t *testing.T) {
	inks, shades := []color.NRGBA{{255, 0, 0, 255}, {51, 102, 153, 255}, {}}, []shade{{100, 0, 0}, {20, 40, 60}, {100, 100, 100}}
	picture := encode(t, 80, 26, func(x, y int) color.NRGBA { return inks[(x/2/(1+y/2)+y/2)%3] })
	for s, step := range map[Screen]int{{Protocol: Sixel}: 1, {Protocol: Sixel, Columns: 5}: 2, {Protocol: Sixel, MaxHeight: 13}: 2} {
		rows, _ := readSixel(t, show(t, s, picture))
		if len(rows) != 26/step || len(rows[0]) != 80/step {
			t.Fatalf("%+v: %d × %d", s, len(rows[0]), len(rows))
		}
		for y, row := range rows {
			for x, got := range row {
				if want := shades[(x*step/2/(1+y*step/2)+y*step/2)%3]; got != want {
					t.Fatalf("%+v: %d, %d is %v, want %v", s, x, y, got, want)
				}
			}
		}
	}
	if _, colors := readSixel(t, show(t, Screen{Protocol: Sixel, Colors: 16}, noise(t, 30, 30))); colors != 16 {
		t.Errorf("%d colours on a terminal with 16", colors)
	}
}
