package plan

import (
	"testing"

	"github.com/prism/prism/internal/dag"
)

func TestAJoinAddsTheColumnsOfACachedSide(t *testing.T) {
	for _, right := range []func() dag.Node{
		func() dag.Node { return inline(`[{'id':1,'eu':5}]`) },
		func() dag.Node {
			wide := &dag.Pivot{In: inline(`[{'id':1,'k':'eu','v':5}]`), Field: field("k"), Value: field("v"), GroupBy: fields("id")}
			return where(wide, "datum.id > 0")
		},
	} {
		opts := Options{Cache: NewCache(1 << 20), Analyze: true}
		for _, left := range []string{"1", "2"} {
			join := &dag.Join{In: inline(`[{'id':1,'n':` + left + `}]`), From: right(), Kind: dag.JoinLeft, On: []dag.JoinKey{{Left: field("id"), Right: field("id")}}}
			checkWith(t, join, opts, "id n eu | 1 "+left+" 5")
		}
	}
}
