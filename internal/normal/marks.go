package normal

import (
	"slices"

	"github.com/prism/prism/internal/lang"
)

// composites lists the marks that are drawn with others, each of which has a file of its own.
var composites = []*compositeType{&boxplotMark, &errorbarMark, &errorbandMark}

// compositeType says all that sets one composite mark apart.
type compositeType struct {
	name string
	// defaults lies under the config of that name. It has an entry in Parts for each part, which is null if that starts switched off.
	defaults *lang.MarkDef
	// expand rewrites a unit that has the mark. It is given the mark's config, with its defaults.
	expand func(n *normalizer, v *lang.View, config *lang.MarkDef) *lang.View
}

// Mark is what the rewrite needs to know of a primitive mark.
type Mark struct {
	Name string
	// Defaults lies under the config of that name. It may be nil.
	Defaults *lang.MarkDef
	Stacking Stacking
	// Grows says that the mark reaches from zero to its value, in the direction of its orientation.
	Grows bool
	// PointOverlay and LineOverlay say that the properties point and line draw those marks on this one.
	PointOverlay, LineOverlay bool
	// WithRanges, unless nil, takes the mark's place where each row has two ends.
	WithRanges *Mark
}

// Stacking says when a mark is stacked.
type Stacking uint8

// The times at which a mark may be stacked.
const (
	OnRequest Stacking = iota
	ByDefault
	Never
)

// Config returns the mark's own config with its defaults. It may be nil.
func (m *Mark) Config(config *lang.Config) *lang.MarkDef {
	return lang.Merge(m.Defaults, config.Marks.Get(m.Name))
}

// Names returns those of the primitive marks and then of the composite ones, and those of their parts.
func Names(primitives []*Mark) (names, parts []string) {
	for _, t := range primitives {
		names = append(names, t.Name)
	}
	for _, t := range composites {
		names = append(names, t.name)
		for _, part := range t.defaults.Parts {
			if !slices.Contains(parts, part.Key) {
				parts = append(parts, part.Key)
			}
		}
	}
	return names, parts
}

// primitive returns the primitive mark of a name that the vocabulary has, and no composite mark.
func (n *normalizer) primitive(name string) *Mark {
	return n.primitives[slices.IndexFunc(n.primitives, func(t *Mark) bool { return t.Name == name })]
}

// compositeNamed returns the composite mark of that name, or nil.
func (n *normalizer) compositeNamed(name string) *compositeType {
	for _, t := range n.composites {
		if t.name == name {
			return t
		}
	}
	return nil
}

// markProp finds a property on a mark, or else in its styles, in own, which is its type's config, or in that of all marks.
func markProp[T any](config *lang.Config, mark, own *lang.MarkDef, get func(*lang.MarkDef) *lang.Prop[T]) *lang.Prop[T] {
	places := []*lang.MarkDef{mark}
	for i := len(mark.Style) - 1; i >= 0; i-- {
		places = append(places, config.MarkStyle(mark.Style[i]))
	}
	for _, place := range append(places, config.MarkStyle(mark.Type), own, config.Mark) {
		if place != nil && get(place) != nil {
			return get(place)
		}
	}
	return nil
}
