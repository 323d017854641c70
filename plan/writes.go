package plan

// Writes returns the columns that a node adds or replaces, and whether it may write others that only its rows can name.
func Writes(n Node) (columns []string, others bool) {
	var d description
	n.describe(&d)
	return d.writes, d.openEnded || d.sideAll
}
