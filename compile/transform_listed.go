package compile

import (
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/dag"
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/internal/transform"
)

// listed returns the node of a transform that package transform defines.
func (c *compiler) listed(f flow, t *lang.Transform) dag.Node {
	return t.Listed.(transform.Definition).Node(transformSettler{c, f, t.At})
}

// transformSettler is the [transform.Settler] of one step of a flow.
type transformSettler struct {
	c  *compiler
	f  flow
	at diag.Pointer
}

func (s transformSettler) At() diag.Pointer                          { return s.at }
func (s transformSettler) Field(f *lang.Field) dag.Field             { return fieldOf(f, s.at) }
func (s transformSettler) Fields(fs []*lang.Field) []dag.Field       { return namedFields(fs, s.at) }
func (s transformSettler) GroupBy(fs []*lang.Field) []dag.Field      { return s.f.grouped(s.Fields(fs)) }
func (s transformSettler) Flag(p *lang.Prop[bool]) bool              { return fixed(s.c, p) }
func (s transformSettler) Number(p *lang.Prop[float64]) float64      { return fixed(s.c, p) }
func (s transformSettler) Numbers(p *lang.Prop[[]float64]) []float64 { return fixed(s.c, p) }
func (s transformSettler) Count(p *lang.Prop[float64]) int           { return whole(s.c, p) }
func (s transformSettler) Ends(p *lang.Prop[[]float64]) *[2]float64  { return twoEnds(fixed(s.c, p)) }
