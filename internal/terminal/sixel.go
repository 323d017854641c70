package terminal

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"math"
	"slices"
)

// shade is red, green and blue in per cent, which is all the precision that sixel has.
type shade [3]uint8

func (a shade) distance(b shade) (squares int) {
	for i := range a {
		d := int(a[i]) - int(b[i])
		squares += d * d
	}
	return squares
}

// sixel writes the picture in bands of six rows. Each band is painted once for each of its colours.
// tmux reads sixel itself, so nothing is wrapped for it.
func (s Screen) sixel(out *bytes.Buffer, picture []byte, widest int) error {
	decoded, err := png.Decode(bytes.NewReader(picture))
	if err != nil {
		return err
	}
	size := decoded.Bounds().Size()
	shrink := min(1, float64(min(widest, cmp.Or(s.MaxWidth, widest)))/float64(size.X), float64(cmp.Or(s.MaxHeight, size.Y))/float64(size.Y))
	width, height := max(int(float64(size.X)*shrink), 1), max(int(float64(size.Y)*shrink), 1)
	pixels := shades(decoded, width, height)
	colors, index := palette(pixels, min(cmp.Or(s.Colors, 256), 256))

	fmt.Fprintf(out, "\x1bP0;1;0q\"1;1;%d;%d", width, height) // square pixels, and no background of the terminal's
	for i, c := range colors {
		fmt.Fprintf(out, "#%d;2;%d;%d;%d", i, c[0], c[1], c[2])
	}
	bits := make([]byte, len(colors)*width)
	for top := 0; top < height; top += 6 {
		if clear(bits); top > 0 {
			out.WriteByte('-')
		}
		for i, c := range pixels[top*width : min(top+6, height)*width] {
			bits[index[c]*width+i%width] |= 1 << (i / width)
		}
		for i := range colors {
			if line := bytes.TrimRight(bits[i*width:][:width], "\x00"); len(line) > 0 {
				fmt.Fprintf(out, "#%d", i)
				writeRuns(out, line)
				out.WriteByte('$')
			}
		}
	}
	out.WriteString("\x1b\\")
	return nil
}

func writeRuns(out *bytes.Buffer, line []byte) {
	for len(line) > 0 {
		n := 1
		for n < len(line) && line[n] == line[0] {
			n++
		}
		if n > 3 {
			fmt.Fprintf(out, "!%d", n)
		} else {
			n = 1
		}
		out.WriteByte('?' + line[0])
		line = line[n:]
	}
}

// shades lays a picture on white at a size no greater than its own. Each pixel is the mean of the area that it covers.
func shades(picture image.Image, width, height int) []shade {
	flat := image.NewRGBA(picture.Bounds())
	draw.Draw(flat, flat.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(flat, flat.Rect, picture, image.Point{}, draw.Over)
	// In units of a result's pixel over a source's, all the edges are whole numbers.
	size, pixels := flat.Rect.Size(), make([]shade, width*height)
	for i := range pixels {
		left, top := i%width*size.X, i/width*size.Y
		var sums [3]int64
		for y := top / height; y*height < top+size.Y; y++ {
			tall := min((y+1)*height, top+size.Y) - max(y*height, top)
			for x := left / width; x*width < left+size.X; x++ {
				area := int64(tall) * int64(min((x+1)*width, left+size.X)-max(x*width, left))
				for k := range sums {
					sums[k] += area * int64(flat.Pix[flat.PixOffset(x, y)+k])
				}
			}
		}
		for k, sum := range sums {
			pixels[i][k] = uint8(math.Round(float64(sum) * 100 / 255 / float64(size.X*size.Y)))
		}
	}
	return pixels
}

// palette picks at most so many of the pixels' own colours, and gives each colour the nearest of those. The next
// pick is always the one that is most missed, so a chart's fills stay exact and the rest go to smooth edges.
func palette(pixels []shade, most int) (colors []shade, index map[shade]int) {
	type use struct {
		shade
		weight          float64
		nearest, offset int
	}
	index = map[shade]int{}
	var uses []use
	for _, c := range pixels {
		at, ok := index[c]
		if !ok {
			at, index[c] = len(uses), len(uses)
			uses = append(uses, use{shade: c, offset: 3 * 100 * 100})
		}
		uses[at].weight++
	}
	for len(colors) < min(most, len(uses)) {
		next := slices.MaxFunc(uses, func(a, b use) int { return cmp.Compare(a.weight*float64(a.offset), b.weight*float64(b.offset)) })
		for i := range uses {
			if d := uses[i].distance(next.shade); d < uses[i].offset {
				uses[i].nearest, uses[i].offset = len(colors), d
			}
		}
		colors = append(colors, next.shade)
	}
	for _, u := range uses {
		index[u.shade] = u.nearest
	}
	return colors, index
}
