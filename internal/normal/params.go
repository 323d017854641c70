package normal

import (
	"slices"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/lang"
)

func splitParams(params []*lang.Param) (variables, selections []*lang.Param) {
	for _, p := range params {
		if p.Select == nil {
			variables = append(variables, p)
		} else {
			selections = append(selections, p)
		}
	}
	return variables, selections
}

// placeSelections moves each selection that is not on a unit to the units below it: to
// those that its views name, or else to all. It changes the views, which are this rewrite's own.
func (n *normalizer) placeSelections(root *lang.View) {
	walk(root, nil, func(v *lang.View, _ []string) {
		if v.Mark != nil {
			return
		}
		var selections []*lang.Param
		v.Params, selections = splitParams(v.Params)
		for _, p := range selections {
			if !place(p, v, p.Views) && p.Views != nil {
				// A selection with no value is empty wherever it is, so its tests can still be answered.
				n.report(diag.Warnf(diag.SpecBadValue, p.At.Key("views"), "no view has one of these names").
					WithHint(`give a view that "name", or remove "views" to select in all of them`))
				place(p, v, nil)
			}
		}
	})
}

func place(p *lang.Param, top *lang.View, views [][]string) (placed bool) {
	walk(top, nil, func(v *lang.View, path []string) {
		if v.Mark != nil && (len(views) == 0 || slices.ContainsFunc(views, func(names []string) bool { return follows(path, names) })) {
			v.Params, placed = append(slices.Clip(v.Params), p), true
		}
	})
	return placed
}

// follows reports whether the names are all on the path, in order.
func follows(path, names []string) bool {
	for _, name := range names {
		i := slices.Index(path, name)
		if i < 0 {
			return false
		}
		path = path[i+1:]
	}
	return true
}

// walk visits v and then the views in it, each with the names from the top down to its own.
func walk(v *lang.View, path []string, visit func(*lang.View, []string)) {
	if v.Name != "" {
		path = append(path, v.Name)
	}
	visit(v, path)
	for _, children := range [...][]*lang.View{v.Layer, v.Concat, v.HConcat, v.VConcat} {
		for _, child := range children {
			walk(child, path, visit)
		}
	}
	if v.Spec != nil {
		walk(v.Spec, path, visit)
	}
}
