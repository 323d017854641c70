package partition

import (
	"slices"

	"github.com/prism/prism/internal/group"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// dealer is one goroutine's state for one route.
type dealer struct {
	*dealt
	encoder
	keys KeyFunc

	// A key's class is worked out once, when the index first sees it.
	index    group.Index
	kinds    []table.Kind // of the columns in the index
	bucketOf []int32      // by group; negative for a key that is not wanted
	key      []byte
	seen     []Sorts

	// Of the current batch.
	buckets []int32   // by key row
	sizes   []int32   // by bucket
	filled  []int32   // the buckets that have rows
	rows    [][]int32 // by bucket; all share the array of order
	order   []int32
	ends    []int32
	taken   []table.Column
}

// mostGroups bounds the memory that a column of keys which hardly repeat can take.
const mostGroups = 1 << 17

// sort lists the rows of a batch for each bucket.
func (d *dealer) sort(b *source.Batch) error {
	keys, origins, err := d.keys(b)
	if err != nil {
		return err
	}
	if d.rows == nil {
		d.rows, d.sizes, d.seen = make([][]int32, len(d.Buckets)), make([]int32, len(d.Buckets)), make([]Sorts, len(keys))
	}
	d.classify(keys)
	d.filled, d.order = d.filled[:0], resize(d.order, len(d.buckets))
	sizes, rows := d.sizes, d.rows
	for _, bucket := range d.buckets {
		if bucket >= 0 {
			if sizes[bucket]++; sizes[bucket] == 1 {
				d.filled = append(d.filled, bucket)
			}
		}
	}
	// From here on, sizes holds where each bucket's next row goes.
	order, at := d.order, int32(0)
	for _, bucket := range d.filled {
		rows[bucket] = order[at : at+sizes[bucket]]
		at, sizes[bucket] = at+sizes[bucket], at
	}
	for i, bucket := range d.buckets {
		if bucket >= 0 {
			order[sizes[bucket]] = int32(i)
			sizes[bucket]++
		}
	}
	for _, bucket := range d.filled {
		if sizes[bucket] = 0; origins != nil {
			for i, row := range rows[bucket] {
				rows[bucket][i] = origins[row]
			}
			rows[bucket] = slices.Compact(rows[bucket])
		}
	}
	return nil
}

// classify finds the bucket of each row of the keys.
func (d *dealer) classify(keys []table.Column) {
	defer d.publishSorts()
	d.buckets = resize(d.buckets, keys[0].Len())
	kinds := make([]table.Kind, len(keys))
	for i, key := range keys {
		kinds[i] = key.Kind()
	}
	// An index takes true and "true" for one key, so it only ever holds one kind.
	if slices.Contains(kinds, table.KindAny) {
		for row := range d.buckets {
			d.buckets[row] = d.find(keys, row)
		}
		return
	}
	if !slices.Equal(kinds, d.kinds) || d.index.Len() > mostGroups {
		d.index, d.kinds, d.bucketOf = group.Index{}, kinds, d.bucketOf[:0]
	}
	groups := d.index.Add(keys, len(d.buckets))
	for _, row := range groups.First {
		d.bucketOf = append(d.bucketOf, d.find(keys, int(row)))
	}
	for row, id := range groups.IDs {
		d.buckets[row] = d.bucketOf[id]
	}
}

func (d *dealer) find(keys []table.Column, row int) int32 {
	d.key = d.key[:0]
	for i, col := range keys {
		var sort Sorts
		d.key, sort = AppendClass(d.key, col.ValueAt(row))
		d.seen[i] |= sort
	}
	if bucket, wanted := d.Buckets[string(d.key)]; wanted {
		return int32(bucket)
	}
	return -1
}

func (d *dealer) publishSorts() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.sorts == nil {
		d.sorts = make([]Sorts, len(d.seen))
	}
	for i, sorts := range d.seen {
		d.sorts[i] |= sorts
	}
}
