package plan

// Origin returns the source whose rows flow into n, as opposed to those it joins or looks up. It is nil if the rows are generated.
func Origin(n Node) *Source {
	for n != nil {
		if s, ok := n.(*Source); ok {
			return s
		}
		var d description
		if n.describe(&d); len(d.inputs) == 0 {
			break
		}
		n = d.inputs[0]
	}
	return nil
}
