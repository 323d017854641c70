package spec

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/lang"
)

// Locate returns the diagnostics with the file, line and column of their pointers.
// A pointer to something that was not written is placed at the nearest value that holds it.
// Diagnostics that have a file or a line, that point into another kind of document, or that are about an option, are left as they are.
func (d *Document) Locate(list diag.List) diag.List {
	list = slices.Clone(list)
	var opened map[*node]*node
	for i, problem := range list {
		path, inConfig := strings.CutPrefix(string(problem.Pointer), string(configRoot))
		if problem.File != "" || problem.Line != 0 || problem.Code == diag.RenderBadOption || inConfig != (d.base == configRoot) {
			continue
		}
		if opened == nil {
			opened = map[*node]*node{}
		}
		n, exact := d.find(path, opened)
		pos := n.pos
		// A fault in a name is shown at the name. So is one in a YAML block, which starts on a later line.
		aboutName := exact && (problem.Code == diag.SpecUnknownProperty || problem.Code == diag.SpecMisplacedProperty)
		if n.key != "" && (aboutName || d.text == nil && n.pos>>32 != n.keyPos>>32) {
			pos = n.keyPos
		}
		problem.Pointer = diag.Pointer(path)
		list[i] = d.place(problem, pos)
	}
	return list
}

// find returns the node at a pointer, or its nearest parent. Opened keeps the inline data that had to be parsed.
func (d *Document) find(path string, opened map[*node]*node) (n *node, exact bool) {
	n = d.root
	if path == "" {
		return n, true
	}
	for key := range strings.SplitSeq(strings.TrimPrefix(path, "/"), "/") {
		if n.lazy {
			if opened[n] == nil {
				opened[n] = n.opened(d.text, true)
			}
			n = opened[n]
		}
		next := n.get(unescapeKey(key))
		if i, err := strconv.Atoi(key); err == nil && n.kind == lang.KindArray && 0 <= i && i < len(n.kids) {
			next = &n.kids[i]
		}
		if next == nil {
			return n, false
		}
		n = next
	}
	return n, true
}

func (d *Document) place(problem diag.Diagnostic, pos int64) diag.Diagnostic {
	problem.File = d.Name
	if d.text == nil {
		problem.Line, problem.Column = int(pos>>32), int(pos&(1<<31-1))
		return problem
	}
	before := d.text[:pos]
	problem.Line = 1 + bytes.Count(before, []byte("\n"))
	problem.Column = 1 + utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:])
	return problem
}
