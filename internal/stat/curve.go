package stat

import (
	"context"
	"math"

	"github.com/prism/prism/internal/portable"
)

// The steps of a curve, unless a spec says otherwise.
const (
	MinSteps = 25
	MaxSteps = 200
)

// bendLimit is the angle, on a square plot, under which a piece of a curve looks straight.
const bendLimit = 0.5 * math.Pi / 180

// Curve samples f over an extent. It takes minSteps equal steps, and halves those
// that bend for as long as the halves are no narrower than maxSteps would make
// them. It fails only when ctx ends.
func Curve(ctx context.Context, f func(float64) float64, extent [2]float64, minSteps, maxSteps int) ([]Point, error) {
	width := extent[1] - extent[0]
	grid := make([]Point, minSteps+1)
	for i := range grid {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		x := extent[0] + float64(float64(i)/float64(minSteps)*width)
		if i == minSteps && minSteps < maxSteps {
			x = extent[1]
		}
		grid[i] = Point{x, f(x)}
	}
	if maxSteps <= minSteps || !(width > 0) {
		return grid, nil
	}
	low, high := grid[0].Y, grid[0].Y
	for _, p := range grid {
		if p.Y < low {
			low = p.Y
		} else if p.Y > high {
			high = p.Y
		}
	}
	heading := func(from, to Point) float64 { return portable.Atan2((to.Y-from.Y)/(high-low), (to.X-from.X)/width) }

	curve, finest := append(make([]Point, 0, 2*len(grid)), grid[0]), width/float64(maxSteps)
	var reach func(to Point)
	reach = func(to Point) {
		from := curve[len(curve)-1]
		if x := float64((from.X + to.X) / 2); x-from.X >= finest && x < to.X && ctx.Err() == nil {
			if middle := (Point{x, f(x)}); math.Abs(heading(from, to)-heading(from, middle)) > bendLimit {
				reach(middle)
				reach(to)
				return
			}
		}
		curve = append(curve, to)
	}
	for _, p := range grid[1:] {
		reach(p)
	}
	return curve, ctx.Err()
}
