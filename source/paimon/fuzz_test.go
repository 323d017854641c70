package paimon

import (
	"strings"
	"testing"

	"github.com/prism/prism/internal/faulttest"
	"github.com/prism/prism/internal/sourcetest"
	"github.com/prism/prism/source"
)

func FuzzMetadata(f *testing.F) {
	w := newTable(f, "p STRING, k INT, v DOUBLE", "key=p,k", "partition=p", "deletion-vectors.enabled=true", "deletion-vectors.merge-on-read=true",
		"merge-engine=aggregation", "fields.v.aggregate-function=sum")
	first := w.file(row{"a long partition", 1, 0.5}, row{"a long partition", 2, nil}, row{"a long partition", 3, 1.5})
	w.deleteRows(first, 32, 1)
	w.commit("APPEND", first.at(5), w.file(row{"a long partition", 1, 2.5}))
	metadata := map[string][]byte{}
	for name, file := range w.files {
		if !strings.HasSuffix(name, ".parquet") {
			metadata[strings.TrimPrefix(name, "t/")] = file.Data
		}
	}

	faulttest.Damage(f, metadata, func(t *testing.T, files map[string][]byte) error {
		for name, data := range files {
			w.put(name, data)
		}
		w.takeOpened()
		s, err := Format().OpenTable(t.Context(), w, "t", source.Options{Limits: faulttest.Limits()})
		if err != nil {
			return err
		}
		defer func() { _ = s.Close() }()
		if _, _, err = source.NewRead(s).Where(is("k", source.Ge, 2)).Within(faulttest.Limits()).Table(t.Context()); err != nil {
			return err
		}
		_, _, err = sourcetest.ReadAll(t.Context(), s, faulttest.Limits())
		return err
	})
}
