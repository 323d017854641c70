package scene

import (
	"reflect"
	"testing"
)

// A node that two panels share must come back once, and none may bring anything of its last chart.
func TestRecycledNodesComeBackBlankAndDistinct(t *testing.T) {
	seen := map[Node]bool{}
	for _, panels := range []int{1, 3, 2 * mostRecycled, 3} {
		clear(seen)
		root, axis := NewGroup("frame"), NewGroup("axis")
		for range panels {
			panel, bar, label := NewGroup("cell"), NewMark(Rect, "mark", 1), NewMark(Text, "axis-label", 1)
			if seen[panel] || seen[bar] || seen[label] || panel == root || panel == axis || root == axis {
				t.Fatal("a node was handed out twice")
			}
			seen[panel], seen[bar], seen[label] = true, true, true
			if panel.Name != "" || panel.Children != nil || bar.Href.One != "" || bar.Lettering != nil || label.X.Varies() ||
				!reflect.DeepEqual(*label.Lettering, Lettering{FontSize: One(11.0)}) {
				t.Fatalf("left over from another scene: %+v, %+v, %+v", panel, bar, label.Lettering)
			}
			panel.Name, bar.Href, label.X, label.Text = "secret", One("secret"), Each([]float64{1}), One("secret")
			panel.Add(axis, bar, label, bar, label)
			root.Add(panel)
		}
		(&Scene{Root: root}).Recycle()
	}
}
