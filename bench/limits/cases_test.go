package main

import (
	"bytes"
	"testing"

	"github.com/prism/prism"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
	"github.com/prism/prism/source/xlsx"
)

func TestEachIsRefusedByItsLimit(t *testing.T) {
	folder := t.TempDir()
	if err := writeFiles(folder); err != nil {
		t.Fatal(err)
	}
	for _, e := range excesses() {
		t.Run(e.name, func(t *testing.T) {
			lim := limits.Limits{Memory: 512 << 20}
			if e.heavy {
				lim.Memory = 32 << 20
			}
			var out bytes.Buffer
			chart, err := prism.New(prism.WithStore("", source.Dir(folder)), prism.WithFormat(xlsx.Format()), prism.WithLimits(lim)).Compile([]byte(e.spec))
			if err == nil {
				_, err = chart.Render(t.Context(), &out, prism.Format(e.format()))
			}
			if err == nil || !e.refusedBy(err.Error()) || out.Len() > 0 {
				t.Errorf("wrote %d bytes and got %.300v; want nothing, and the %s limit", out.Len(), err, e.limit)
			}
		})
	}
}
