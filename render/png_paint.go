package render

import (
	"image"

	"github.com/prism/prism/internal/raster"
)

// painter is the working space of one worker.
type painter struct {
	bitmap     *bitmap
	rasterizer raster.Rasterizer
	masks      [2]raster.Mask
	layer      []pixel // one row of an item on its own
}

// paintBand applies every operation to the rows from top up to bottom.
func (p *painter) paintBand(ops []op, top, bottom int, background pixel) {
	if background != 0 {
		band := p.bitmap.pix[top*p.bitmap.width : bottom*p.bitmap.width]
		band[0] = background
		for done := 1; done < len(band); done *= 2 {
			copy(band[done:], band[:done])
		}
	}
	for i := range ops {
		o := &ops[i]
		if int(o.bottom) <= top || int(o.top) >= bottom {
			continue
		}
		window := o.clip.rect
		window.Min.Y, window.Max.Y = max(top, int(o.top)), min(bottom, int(o.bottom))
		var masks [2]*raster.Mask
		if o.stamp != nil {
			masks = o.stamp.masks
		} else {
			for n, shape := range o.shapes {
				if shape != nil {
					masks[n] = &p.masks[n]
					p.rasterizer.Cover(masks[n], shape, 0, 0, window)
				}
			}
		}
		if o.shaders == nil && o.opacity == 255 && o.blend == blendNormal && o.clip.mask == nil {
			p.paintDirect(o, masks[0], o.fill, window)
			p.paintDirect(o, masks[1], o.stroke, window)
		} else {
			p.paintLayered(o, masks, window)
		}
	}
}

// coverage returns the part of a mask's row y that lies in a window, and the column where it starts.
func (o *op) coverage(mask *raster.Mask, y int, window image.Rectangle) (int, []uint8) {
	if mask == nil {
		return 0, nil
	}
	x, row := mask.Row(y - int(o.y))
	x += int(o.x)
	from, to := max(x, window.Min.X), min(x+len(row), window.Max.X)
	if from >= to {
		return 0, nil
	}
	return from, row[from-x : to-x]
}

func (p *painter) paintDirect(o *op, mask *raster.Mask, color pixel, window image.Rectangle) {
	if mask == nil {
		return
	}
	for y := window.Min.Y; y < window.Max.Y; y++ {
		x, coverage := o.coverage(mask, y, window)
		paintRow(p.bitmap.pix[y*p.bitmap.width+x:], coverage, color)
	}
}

// paintLayered paints the fill and the stroke on a clear row, and then that
// on the bitmap, so that they fade, blend and are clipped as one.
func (p *painter) paintLayered(o *op, masks [2]*raster.Mask, window image.Rectangle) {
	if p.layer == nil {
		p.layer = make([]pixel, p.bitmap.width)
	}
	for y := window.Min.Y; y < window.Max.Y; y++ {
		from, to := window.Max.X, 0
		for n, color := range [...]pixel{o.fill, o.stroke} {
			x, coverage := o.coverage(masks[n], y, window)
			if len(coverage) == 0 {
				continue
			}
			from, to = min(from, x), max(to, x+len(coverage))
			if o.shaders == nil || o.shaders[n] == nil {
				paintRow(p.layer[x:], coverage, color)
				continue
			}
			for i, c := range coverage {
				if c != 0 {
					p.layer[x+i] = o.shaders[n](float64(x+i)+0.5, float64(y)+0.5).fade(c).over(p.layer[x+i])
				}
			}
		}
		row := p.bitmap.row(y)
		for x := from; x < to; x++ {
			source := p.layer[x]
			if source == 0 {
				continue
			}
			p.layer[x] = 0
			if source = source.fade(o.opacity); o.clip.mask != nil {
				source = source.fade(o.clip.mask.At(x, y))
			}
			if o.blend == blendNormal {
				row[x] = source.over(row[x])
			} else {
				row[x] = source.blended(row[x], o.blend)
			}
		}
	}
}
