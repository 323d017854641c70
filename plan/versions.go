package plan

import "context"

// Versions opens every source that is not inline, which pins it for the render, and returns their versions in an
// order that depends only on the plan. It reports false if one has no version, or cannot be opened.
func (x *Executor) Versions(ctx context.Context) (versions []string, ok bool) {
	for _, v := range x.vertices {
		if v.feed == nil || v.feed.node.Inline != nil {
			continue
		}
		key, err := x.keyOf(ctx, v)
		if key == "" || err != nil {
			return nil, false
		}
		versions = append(versions, key)
	}
	return versions, true
}
