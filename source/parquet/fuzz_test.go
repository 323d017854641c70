package parquet

import (
	"testing"

	pq "github.com/parquet-go/parquet-go"

	"github.com/prism/prism/internal/faulttest"
	"github.com/prism/prism/internal/sourcetest"
)

func FuzzFile(f *testing.F) {
	rows, _ := encodedRows(9)
	files := map[string][]byte{"plain": write(f, rows), "snappy": write(f, rows, pq.Compression(&pq.Snappy), pq.DataPageVersion(1))}
	faulttest.Damage(f, files, func(t *testing.T, files map[string][]byte) error {
		for _, data := range files {
			s, err := openBytes(data)
			if err == nil {
				_, _, err = sourcetest.ReadAll(t.Context(), s, faulttest.Limits())
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}
