package plan

import "testing"

func TestAJoinAddsTheColumnsOfACachedSide(t *testing.T) {
	for _, right := range []func() Node{
		func() Node { return inline(`[{'id':1,'eu':5}]`) },
		func() Node {
			wide := &Pivot{In: inline(`[{'id':1,'k':'eu','v':5}]`), Field: field("k"), Value: field("v"), GroupBy: fields("id")}
			return where(wide, "datum.id > 0")
		},
	} {
		opts := Options{Cache: NewCache(1 << 20), Analyze: true}
		for _, left := range []string{"1", "2"} {
			join := &Join{In: inline(`[{'id':1,'n':` + left + `}]`), From: right(), Kind: JoinLeft, On: []JoinKey{{field("id"), field("id")}}}
			checkWith(t, join, opts, "id n eu | 1 "+left+" 5")
		}
	}
}
