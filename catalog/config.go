package catalog

// Config returns the catalog's configuration, with its defaults filled in.
func (c *Catalog) Config() Config { return c.cfg }
