package spec

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/lang"
)

// The functions here word the decoder's diagnostics. Those with a result return false, for the caller to pass on.

// subject names the value at a pointer, to begin a sentence with.
func subject(at diag.Pointer) string {
	if at == "" || at == configRoot {
		return "the document"
	}
	last := lastKey(at)
	if _, err := strconv.Atoi(last); err == nil && len(at.Parent()) > 1 {
		return "an item of " + strings.TrimPrefix(subject(at.Parent()), "an item of ")
	}
	return strconv.Quote(last)
}

func lastKey(at diag.Pointer) string {
	return unescapeKey(string(at[strings.LastIndexByte(string(at), '/')+1:]))
}

func unescapeKey(key string) string {
	return strings.ReplaceAll(strings.ReplaceAll(key, "~1", "/"), "~0", "~")
}

func clipped(text string) string {
	const most = 60
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}

func phrase(k lang.Kind) string {
	return [...]string{"null", "true or false", "a number", "text", "an array", "an object"}[k]
}

func (n *node) phrase() string {
	switch n.kind {
	case lang.KindBool:
		return strconv.FormatBool(n.truth)
	case lang.KindNumber:
		return "the number " + clipped(n.text)
	case lang.KindString:
		return "the text " + strconv.Quote(clipped(n.text))
	default:
		return phrase(n.kind)
	}
}

func phraseKinds(takes func(lang.Kind) bool) string {
	var all []string
	for k := lang.KindBool; k <= lang.KindObject; k++ {
		if takes(k) {
			all = append(all, phrase(k))
		}
	}
	if last := len(all) - 1; last > 0 {
		return strings.Join(all[:last], ", ") + " or " + all[last]
	}
	return strings.Join(all, "")
}

func (d *decoder) wrongType(n *node, s *shape, at diag.Pointer) bool {
	if s.typ == reflect.TypeFor[lang.ChannelDef]() && n.kind == lang.KindString {
		d.report(diag.Errorf(diag.SpecWrongType, at, "%s must be an object, not %s", subject(at), n.phrase()).
			WithHint(`write {"field": %q} for a field, or {"value": %[1]q} for a constant`, clipped(n.text)))
		return false
	}
	return d.wrongKind(n, s.takes, at)
}

func (d *decoder) wrongKind(n *node, takes func(lang.Kind) bool, at diag.Pointer) bool {
	wanted := phraseKinds(takes)
	problem := diag.Errorf(diag.SpecWrongType, at, "%s must be %s, not %s", subject(at), wanted, n.phrase())
	_, isExpr := n.expr()
	switch {
	case d.bound:
		problem.Hint = "that is the value of its expression; make it give " + wanted
	case isExpr:
		problem.Hint = "this property cannot be an expression"
	case takes(lang.KindBool) && (n.text == "true" || n.text == "false"):
		problem.Hint = "remove the quotes"
	case takes(lang.KindArray) && n.kind != lang.KindNull:
		problem.Hint = "put it in square brackets, even if it is the only one"
	default:
		problem.Hint = "write " + wanted + " here"
	}
	d.report(problem)
	return false
}

// converted warns that n was read as another kind of value.
func (d *decoder) converted(n *node, s *shape, at diag.Pointer) {
	if !d.bound {
		wanted := phraseKinds(s.takes)
		d.report(diag.Warnf(diag.SpecWrongType, at, "%s should be %s, not %s", subject(at), wanted, n.phrase()).
			WithHint("it was converted; write %s here", wanted))
	}
}

func (d *decoder) wrongLength(n int, r *rules, at diag.Pointer) bool {
	wanted := strconv.Itoa(r.minLen)
	if r.maxLen > r.minLen {
		wanted = fmt.Sprintf("%d or %d", r.minLen, r.maxLen)
	}
	d.report(diag.Errorf(diag.SpecBadValue, at, "%s must have %s items, not %d", subject(at), wanted, n).WithHint("give it %s", wanted))
	return false
}

func (d *decoder) missing(name string, at diag.Pointer) bool {
	d.report(diag.Errorf(diag.SpecMissingProperty, at, "%s needs the property %q", subject(at), name).WithHint("add %q to it", name))
	return false
}

// missingOneOf reports an object that has none of the properties that would say what it is.
func (d *decoder) missingOneOf(what, names string, at diag.Pointer) bool {
	d.report(diag.Errorf(diag.SpecMissingProperty, at, "%s does not say %s", subject(at), what).
		WithHint("add one of %s", strings.ReplaceAll(names, " ", ", ")))
	return false
}

// noForm reports an object that is none of the kinds that a type's whole fields stand for.
func (d *decoder) noForm(n *node, s *shape, at diag.Pointer) bool {
	names := s.names(d.words)
	for _, t := range s.listedIn(d.words) {
		names = append(names, t.Keyword())
	}
	for i := range n.kids {
		if near, ok := diag.Nearest(n.kids[i].key, names); ok {
			d.report(diag.Errorf(diag.SpecUnknownProperty, at.Key(n.kids[i].key), "unknown property %q", n.kids[i].key).WithHint("did you mean %q?", near))
			return false
		}
	}
	return d.missingOneOf("what it is", strings.Join(names, " "), at)
}

func (d *decoder) unknownIn(key string, s *shape, at diag.Pointer) {
	if !d.full() {
		d.unknown(key, s.names(d.words), at)
	}
}

func (d *decoder) unknown(key string, known []string, at diag.Pointer) {
	problem := diag.Warnf(diag.SpecUnknownProperty, at.Key(key), "unknown property %q", clipped(key))
	problem.Hint = suggestion(key, known, "the properties here are ")
	d.report(problem)
}

func (d *decoder) misplaced(key, where, hint string, at diag.Pointer) {
	d.report(diag.Warnf(diag.SpecMisplacedProperty, at.Key(key), "%q has no effect %s", key, where).WithHint("%s", hint))
}
