package profile

import (
	"testing"
	"testing/fstest"

	"github.com/prism/prism"
	"github.com/prism/prism/source"
)

func TestRoles(t *testing.T) {
	const rows = `price,built,sales,order_id,branch,day,us,order_date,created_at,store,paid,note
1.5,1999,1999,7,007,2025-01-31,1/31/2025,20250131,1738281600000,Store 12,true,
,2004,2004,8,012,2025-02-01,2/1/2025,20250201,1738368000000,Store 13,false,
`
	engine := prism.New(prism.WithFS(fstest.MapFS{"a.csv": {Data: []byte(rows)}}))
	src, err := engine.OpenSource(t.Context(), "a.csv", source.Settings{})
	if err != nil {
		t.Fatal(err)
	}
	defer src.Close() //nolint:errcheck // it was only read
	all, err := Read(t.Context(), src, Options{Columns: src.Schema().Names(), Values: 10})
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []Role{Number, Year, Number, ID, ID, Time, Time, Time, Time, Text, Boolean, Empty} {
		c := all.Columns[i]
		if c.Role != want || want == Time && (c.Min != 1738281600000 || c.Max != 1738368000000) {
			t.Errorf("%s is %s from %v to %v, want %s", c.Name, c.Role, c.Min, c.Max, want)
		}
	}
	if c := all.Column("price"); all.Rows != 2 || c.Nulls != 1 || c.Distinct() != 1 || c.Mean != 1.5 {
		t.Errorf("%d rows, and price is %+v", all.Rows, c)
	}
}
