package compile

import "github.com/prism/prism/internal/view"

func (c *compiler) page(*model) view.Page            { return view.Page{} }
func (c *compiler) grid(*model) view.Grid            { return view.Grid{} }
func (c *compiler) title(*model) *view.Title         { return nil }
func (c *compiler) header(*model, *def) *view.Header { return nil }
