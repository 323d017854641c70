package lake

import (
	"errors"
	"testing"

	"github.com/prism/prism/source"
)

func TestCacheIsBoundedAndKeepsUsersApart(t *testing.T) {
	c := NewCache(2500)
	for i, step := range []struct {
		name, user string
		size       int64
		loads      bool
	}{
		{"a", "", 1000, true}, {"b", "", 1000, true}, {"a", "", 1000, false},
		{"huge", "", 3000, true}, {"huge", "", 3000, true}, {"fails", "", 1, true}, {"fails", "", 1, true},
		{"c", "", 1000, true}, {"a", "", 1000, false}, {"b", "", 1000, true},
		{"b", "ann", 1, true}, {"b", "ann", 1, false}, {"b", "bob", 1, true},
	} {
		loaded, ctx := false, source.WithCaller(t.Context(), source.Caller{User: step.user})
		got, _ := Cached(ctx, c, Key{Name: step.name, PerCaller: step.user != ""}, func() (_ string, _ int64, err error) {
			if loaded = true; step.name == "fails" {
				err = errors.New("no")
			}
			return step.name + step.user, step.size, err
		})
		if got != step.name+step.user || loaded != step.loads || c.Size() > 2500 {
			t.Errorf("step %d gave %q, loaded %t, and left %d bytes", i, got, loaded, c.Size())
		}
	}
}
