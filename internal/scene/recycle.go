package scene

import (
	"slices"
	"sync"
)

// Marks and groups are wide, and would be a fifth of the memory that a small chart allocates.
// Those in the pools are zero, but for a text mark's pointer to its own zero lettering.
var (
	spareGroups = sync.Pool{New: func() any { return new(Group) }}
	spareMarks  = sync.Pool{New: func() any { return new(Mark) }}
	spareTexts  = sync.Pool{New: func() any {
		both := new(struct { // in one allocation
			mark      Mark
			lettering Lettering
		})
		both.mark.Lettering = &both.lettering
		return &both.mark
	}}
)

// mostRecycled is how many nodes one scene gives back. A chart with more spends its time elsewhere.
const mostRecycled = 64

// Recycle gives the scene's nodes to later scenes. Nothing may use the scene, or any node in it, afterwards.
func (s *Scene) Recycle() {
	if s.Root == nil {
		return
	}
	// The panels of a facet share nodes, so all are listed, once each, before any is given away.
	nodes := append(make([]Node, 0, mostRecycled), s.Root)
	for i := 0; i < len(nodes); i++ {
		if g, ok := nodes[i].(*Group); ok {
			for _, child := range g.Children {
				if len(nodes) < mostRecycled && !slices.Contains(nodes, child) {
					nodes = append(nodes, child)
				}
			}
		}
	}
	s.Root = nil
	for _, n := range nodes {
		n.recycle()
	}
}

func (g *Group) recycle() {
	*g = Group{}
	spareGroups.Put(g)
}

func (m *Mark) recycle() {
	lettering := m.Lettering
	*m = Mark{}
	if lettering == nil {
		spareMarks.Put(m)
		return
	}
	*lettering, m.Lettering = Lettering{}, lettering
	spareTexts.Put(m)
}
