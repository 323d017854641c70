package prism

import (
	"bytes"
	"context"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/layout"
)

// Panel is one panel of a faceted chart, drawn as a chart of its own.
type Panel struct {
	// Tag differs for every panel of a chart: facet:<row>:<column>.
	Tag string
	// Labels holds the text of the panel's row and column, or of its one wrapped value.
	Labels []string
	// Image is the panel in the format that was asked for.
	Image []byte
}

// RenderPanels draws each panel of a faceted chart by itself, on the scales that the
// panels share, and hands them to each in order. It stops at the first error.
func (c *Chart) RenderPanels(ctx context.Context, each func(Panel) error, opts ...Option) (diag.List, error) {
	return c.run(ctx, opts, func(j *job) error {
		panels, err := layout.Panels(j.chart, j.root, j.layoutEnv())
		if err != nil {
			return err
		}
		for _, panel := range panels {
			var image bytes.Buffer
			if err := j.draw(&image, panel.Scene); err != nil || j.failed() {
				return err
			}
			if err := each(Panel{Tag: panel.Tag, Labels: panel.Labels, Image: image.Bytes()}); err != nil {
				return diag.From(err, diag.RenderWrite, "")
			}
		}
		return nil
	})
}
