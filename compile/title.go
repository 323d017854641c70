package compile

import "github.com/prism/prism/internal/view"

func (c *compiler) title(*model) *view.Title         { return nil }
func (c *compiler) header(*model, *def) *view.Header { return &view.Header{} }
