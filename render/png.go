package render

import (
	"context"
	"io"
	"math"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/output"
	"github.com/prism/prism/internal/raster"
	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/limits"
)

// maxSide is the most pixels along one side of a PNG; libpng reads no more.
const maxSide = 1_000_000

// PNG writes s as an anti-aliased PNG image and returns any warnings.
func PNG(ctx context.Context, w io.Writer, s *scene.Scene, o output.Options) (diag.List, error) {
	j, err := newJob(ctx, o)
	if err != nil {
		return nil, err
	}
	b, err := j.rasterise(s)
	if err == nil {
		err = j.encodePNG(w, b)
	}
	return j.report(), err
}

// bitmap is rows of pixels, from the top.
type bitmap struct {
	width, height int
	pix           []pixel
}

func (b *bitmap) row(y int) []pixel { return b.pix[y*b.width:][:b.width] }

func (j *job) rasterise(s *scene.Scene) (*bitmap, error) {
	scale := j.Scale * j.PPI / pointsPerInch
	side := func(v float64) float64 { return max(1, math.Ceil(float64(bounded(v)*scale)-1e-6)) }
	width, height := side(s.Width), side(s.Height)
	if err := j.Limits.Check(limits.Pixels, width*height, "", "the pixels of the PNG"); err != nil {
		return nil, err
	}
	if max(width, height) > maxSide {
		return nil, diag.Errorf(diag.RenderPage, "", "a PNG of %.0f by %.0f pixels is too long for viewers to open", width, height).
			WithHint("lower the scale, make the chart smaller, or write SVG")
	}
	if err := j.Limits.Check(limits.Memory, width*(float64(height*4)+2*raster.BytesPerColumn), "", "the bytes of the PNG's pixels"); err != nil {
		return nil, err
	}
	w := walker{job: j}
	b := &bitmap{width: int(width), height: int(height), pix: make([]pixel, int(width*height))}
	page := newPNGPage(j, b, scale)
	w.surface = page
	page.background = w.ink(scene.Color(s.Background)).pixel()
	if err := w.scene(s); err != nil {
		return nil, err
	}
	page.flush()
	return b, j.cancelled()
}
