package compile

// guides gives the views their axes and legends.
func (c *compiler) guides(*model) {}
