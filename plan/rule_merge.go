package plan

import (
	"bytes"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/prism/prism/internal/cachekey"
	"github.com/prism/prism/internal/dag"
)

// twin returns an earlier vertex that is sure to give what v would, and
// otherwise remembers v. The two may point to different places in the spec;
// diagnostics then name the first. Sources merge even without the rule, since
// a render must see one version of each.
func (b *builder) twin(v *vertex) *vertex {
	s, isSource := v.node.(*dag.Source)
	if !isSource && !b.x.uses(mergeEqualNodes) {
		return nil
	}
	hash := xxhash.Sum64(v.Text) + uint64(len(v.Kind))
	for _, in := range v.in {
		hash = hash*31 + uint64(in.id)
	}
	if isSource {
		// The start of the content tells most small sources apart, and a large one is not read through.
		for _, content := range [...][]byte{s.Inline, s.Text} {
			hash = hash*31 + uint64(len(content)) + xxhash.Sum64(content[:min(len(content), 4<<10)])
		}
	}
	for _, u := range b.equal[hash] {
		if u.Kind == v.Kind && bytes.Equal(u.Text, v.Text) && slices.Equal(u.in, v.in) && (!isSource || sameSource(s, u.feed.node)) {
			return u
		}
	}
	b.equal[hash] = append(b.equal[hash], v)
	return nil
}

// sameSource reports whether two sources are sure to yield the same rows. Their
// descriptions cannot tell, since those leave out content and secrets.
func sameSource(n, m *dag.Source) bool {
	return n.Table == m.Table && n.URL == m.URL && n.Name == m.Name && n.Catalog == m.Catalog &&
		bytes.Equal(n.Inline, m.Inline) && bytes.Equal(n.Text, m.Text) && slices.Equal(n.Fields, m.Fields) &&
		(n.Ref == m.Ref || n.Ref != nil && m.Ref != nil && *n.Ref == *m.Ref) &&
		(n.Table != nil || n.Inline != nil || cachekey.Settings(n.Settings) == cachekey.Settings(m.Settings))
}
