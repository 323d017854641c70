package compile

import (
	"fmt"

	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/limits"
)

// linksPerLevel is how many transforms or computed parameters count as one level of nesting.
const linksPerLevel = 50

// chains measures how long a line of steps can be of which each waits for the one before. A flat
// list of them recurses as deeply as a nested spec does, and nothing recovers from a full stack.
type chains struct{ formulas int }

// checkChains applies the depth limit to a spec's transforms and computed parameters.
func checkChains(v *lang.View, lim limits.Limits) error {
	var c chains
	links := c.longest(v)
	if links += c.formulas; links <= linksPerLevel {
		return nil
	}
	what := fmt.Sprintf("the nesting of %d transforms and computed parameters, at %d to a level,", links, linksPerLevel)
	return lim.Check(limits.Depth, float64(links)/linksPerLevel, "", what)
}

// longest returns the most transforms between a source and a mark, and counts the computed parameters.
func (c *chains) longest(v *lang.View) (links int) {
	for _, p := range v.Params {
		if p.Expr != "" {
			c.formulas++
		}
	}
	for _, children := range [...][]*lang.View{v.Layer, v.Concat, v.HConcat, v.VConcat, {v.Spec}} {
		for _, child := range children {
			if child != nil {
				links = max(links, c.longest(child))
			}
		}
	}
	return links + countTransforms(v.Transform)
}

func countTransforms(list []*lang.Transform) int {
	n := len(list)
	for _, t := range list {
		if t.Join != nil {
			n += countTransforms(t.Join.From.Transform)
		}
	}
	return n
}
