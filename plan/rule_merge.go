package plan

import (
	"bytes"
	"slices"

	"github.com/cespare/xxhash/v2"
)

// twin returns an earlier vertex that is sure to give what v would, and
// otherwise remembers v. The two may point to different places in the spec;
// diagnostics then name the first. Sources merge even without the rule, since
// a render must see one version of each.
func (b *builder) twin(v *vertex) *vertex {
	s, isSource := v.node.(*Source)
	if !isSource && !b.x.uses(MergeEqualNodes) {
		return nil
	}
	hash := xxhash.Sum64(v.text) + uint64(len(v.kind))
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
		if u.kind == v.kind && bytes.Equal(u.text, v.text) && slices.Equal(u.in, v.in) && (!isSource || s.same(u.feed.node)) {
			return u
		}
	}
	b.equal[hash] = append(b.equal[hash], v)
	return nil
}
