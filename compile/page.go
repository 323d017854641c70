package compile

import (
	"slices"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/internal/view"
)

// page settles what surrounds the root view. It runs once the sizes are settled.
func (c *compiler) page(root *model) view.Page {
	padding := early(c, lang.First(c.top.Padding, c.config.Padding), "the padding")
	page := view.Page{
		Background: early(c, lang.First(c.top.Background, c.config.Background), "the background"),
		Padding:    view.Padding{Top: padding.Top, Right: padding.Right, Bottom: padding.Bottom, Left: padding.Left},
		Legends:    c.legendStacks(),
	}
	page.Width, page.Height, page.HoldsPadding = c.autosize(root)
	return page
}

// early returns the value of a property that is needed before any data is read, or the zero one.
func early[T any](c *compiler, p *lang.Prop[T], what string) T {
	if p.IsExpr() {
		c.report(diag.Errorf(diag.CompileUnsupported, p.At, "%s cannot depend on the data, a scale or a size", what).
			WithHint("give a value, or an expression of parameters alone"))
	}
	var none T
	return p.Or(none)
}

// autosize returns how the page's width and height follow from the root's, and whether they hold the padding.
func (c *compiler) autosize(root *model) (width, height view.Sizing, holdsPadding bool) {
	var fills [2]bool // whether each side is "container", and then whether it is to be fitted
	for i, size := range [...]*lang.Prop[lang.Size]{root.width, root.height} {
		fills[i] = root.isPlot() && size.Has() && size.V.Kind == lang.KindString
	}
	written := lang.First(lang.Merge(c.config.AutoSize, c.top.AutoSize), &lang.AutoSize{})
	holdsPadding = early(c, written.Contains, "autosize") == "padding" || written.Contains == nil && (fills[0] || fills[1])

	switch early(c, written.Type, "autosize") {
	case "none":
		return view.Fixed, view.Fixed, holdsPadding
	case "pad":
		fills = [2]bool{}
	case "fit":
		fills = [2]bool{true, true}
		if !root.isPlot() {
			c.report(diag.Warnf(diag.SpecMisplacedProperty, written.Type.At, `autosize "fit" works only for a single view or layers`).
				WithHint("give the whole chart a size when rendering it, with --width and --height"))
			return view.Pad, view.Pad, holdsPadding
		}
	case "fit-x":
		fills = [2]bool{true, false}
	case "fit-y":
		fills = [2]bool{false, true}
	}
	if !fills[0] && !fills[1] {
		return view.Pad, view.Pad, holdsPadding
	}
	sizings := c.fitted(root, fills, written.Type.Pointer(c.top.At))
	return sizings[0], sizings[1], holdsPadding
}

// fitted returns Fit for each side that is wanted, and of which the root has pixels to give up.
func (c *compiler) fitted(root *model, wanted [2]bool, at diag.Pointer) (sizings [2]view.Sizing) {
	isStep := func(s *size) bool { return s != nil && s.out().Steps != nil }
	for i, word := range [...]string{"width", "height"} {
		switch s := root.sizes[i]; {
		case wanted[i] && s == nil:
			c.report(diag.Warnf(diag.SpecMisplacedProperty, at, "the %s is not fitted, because the views do not share one", word).
				WithHint("give the whole chart a %s when rendering it, with --%s", word, word))
		case wanted[i] && isStep(s):
			c.report(diag.Warnf(diag.SpecMisplacedProperty, at, "the %s is not fitted, because it follows from the steps of a scale", word).
				WithHint("give the %s in pixels", word))
		case wanted[i], s != nil && !isStep(s) && isStep(root.sizes[1-i]):
			// Where one side follows steps, Vega-Lite fits the other, whichever was asked for.
			sizings[i] = view.Fit
		}
	}
	return sizings
}

// legendStacks reads config.legend.layout, whose properties hold for every orient but for those that name one.
func (c *compiler) legendStacks() map[view.Orient]view.LegendStack {
	written := c.config.Legend.Layout
	layout := early(c, written, "the layout of legends")
	if layout.Kind != lang.KindObject {
		return nil
	}
	orients := view.LegendOrients()
	general := view.DefaultLegendStack(view.Top)
	for _, m := range layout.Members {
		if !slices.Contains(orients[:], view.Orient(m.Key)) {
			c.setLegendStack(&general, m, written.At)
		}
	}
	stacks := map[view.Orient]view.LegendStack{}
	for _, orient := range orients {
		stack := general
		own, ok := layout.Members.Lookup(string(orient))
		// The left and right are upright by default settings of their own, which any others replace.
		stack.Vertical = stack.Vertical || !ok && view.DefaultLegendStack(orient).Vertical
		for _, m := range own.Members {
			c.setLegendStack(&stack, m, written.At.Key(string(orient)))
		}
		stacks[orient] = stack
	}
	return stacks
}

// setLegendStack applies one property of the object at a pointer.
func (c *compiler) setLegendStack(stack *view.LegendStack, m lang.Member[lang.Value], at diag.Pointer) {
	switch v := m.Value; {
	case m.Key == "anchor" && oneOf(v.Str, "start", "middle", "end"):
		stack.Anchor = view.Anchor(v.Str)
	case m.Key == "bounds" && oneOf(v.Str, "flush", "full"):
		stack.Full = v.Str == "full"
	case m.Key == "center" && v.Kind == lang.KindBool:
		stack.Center = v.Bool
	case m.Key == "direction" && oneOf(v.Str, "horizontal", "vertical"):
		stack.Vertical = v.Str == "vertical"
	case m.Key == "margin" && v.Kind == lang.KindNumber:
		stack.Margin = v.Num
	case m.Key == "offset" && v.Kind == lang.KindNumber:
		stack.Offset = v.Num
	default:
		c.report(diag.Warnf(diag.SpecBadValue, at.Key(m.Key), "this setting of %q has no effect on the layout of legends", m.Key).
			WithHint("it takes anchor (start, middle, end), bounds (flush, full), center (true, false), direction (horizontal, vertical), and margin and offset in pixels"))
	}
}
