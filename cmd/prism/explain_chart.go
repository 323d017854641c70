package main

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/prism/prism"
	"github.com/prism/prism/explain"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/table"
)

// planChart draws a box for each step, and a line to it from each of its inputs. Its positions are in pixels.
const planChart = `
config: {view: {stroke: null}}
width: 1
height: 1
layer:
  - data: {name: links}
    mark: {type: rule, color: "#8a97a5"}
    encoding:
      x: {field: x, type: quantitative, scale: null}
      y: {field: y, type: quantitative, scale: null}
      x2: {field: x2}
      y2: {field: y2}
  - data: {name: steps}
    encoding:
      x: {field: x, type: quantitative, scale: null}
      y: {field: y, type: quantitative, scale: null}
    layer:
      - mark: {type: rect, fill: "#eef3f8", stroke: "#4c78a8", cornerRadius: 4}
        encoding: {x2: {field: x2}, y2: {field: y2}, tooltip: {field: detail}}
      - mark: {type: text, align: left, dx: 8, dy: 13, fontWeight: bold}
        encoding: {text: {field: title}}
      - mark: {type: text, align: left, dx: 8, dy: 28, fontSize: 10, limit: 244, lineBreak: "\n"}
        encoding: {text: {field: detail}}
`

func drawPlan(ctx context.Context, w io.Writer, steps explain.Plan) error {
	const boxWidth, boxHeight, across, down = 260, 64, 280, 90
	type corner struct{ x, y float64 }
	box := []string{"x", "y", "x2", "y2", "title", "detail"}
	corners, filled := make([]corner, len(steps)), map[float64]float64{}
	var boxes, links []table.Value
	for i, step := range steps {
		// A step goes below its lowest input, in the first free place from under its first one.
		var at corner
		for _, input := range step.Inputs {
			at = corner{corners[step.Inputs[0]-1].x, max(at.y, corners[input-1].y+down)}
		}
		at.x = max(at.x, filled[at.y])
		corners[i], filled[at.y] = at, at.x+across
		for _, input := range step.Inputs {
			from := corners[input-1]
			links = append(links, table.Object(box[:4], numbers(from.x+boxWidth/2, from.y+boxHeight, at.x+boxWidth/2, at.y)))
		}
		lines := append([]string{step.Detail}, step.Notes()...)
		if len(lines) > 3 {
			lines = append(lines[:2], strings.Join(lines[2:], ", "))
		}
		title := table.String(fmt.Sprintf("%d %s", step.ID, step.Kind))
		boxes = append(boxes, table.Object(box, append(numbers(at.x, at.y, at.x+boxWidth, at.y+boxHeight), title, table.String(strings.Join(lines, "\n")))))
	}
	var opts []prism.Option
	for name, rows := range map[string][]table.Value{"steps": boxes, "links": links} {
		t, err := table.FromRows(rows, nil, limits.Limits{})
		if err != nil {
			return err
		}
		opts = append(opts, prism.Data(name, t))
	}
	_, err := prism.Render(ctx, w, []byte(planChart), opts...)
	return err
}

func numbers(xs ...float64) []table.Value {
	values := make([]table.Value, len(xs))
	for i, x := range xs {
		values[i] = table.Float(x)
	}
	return values
}
