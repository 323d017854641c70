// Package sketch summarises columns in a few kilobytes that can be merged.
//
// Physical values go in. Estimates of distinct counts and of quantiles come
// out, as do the binary forms that a catalog keeps in its bucket.
package sketch

import (
	"encoding/binary"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/prism/prism/catalog/internal/columnar"
	"github.com/prism/prism/catalog/internal/stored"
	"github.com/prism/prism/internal/portable"
)

const (
	indexBits  = 14
	registers  = 1 << indexBits
	sampleSize = 256
	// longestSample caps the text of a sampled value, in bytes.
	longestSample = 1024
)

// Column is a HyperLogLog of a column's values and an even sample of them.
type Column struct {
	ranks  []uint8 // one a register, or nil
	Sample []columnar.Cell
	Seen   int64 // the values, other than null, that the sample stands for

	random rand.PCG
}

// Add takes a value that is not null.
func (c *Column) Add(t stored.Type, cell columnar.Cell) {
	var buffer [24]byte
	var hash uint64
	switch {
	case columnar.IsBytes(t):
		hash = xxhash.Sum64String(cell.Bytes)
	case t == stored.Bool:
		hash = xxhash.Sum64(append(buffer[:0], byte(cell.Number)))
	case t == stored.IPv4 || t == stored.MAC:
		hash = xxhash.Sum64(strconv.AppendInt(buffer[:0], cell.Number, 10))
	default:
		hash = xxhash.Sum64(binary.LittleEndian.AppendUint64(buffer[:0], uint64(cell.Number)))
	}
	if c.ranks == nil {
		c.ranks = make([]uint8, registers)
	}
	rank := &c.ranks[hash%registers]
	*rank = max(*rank, uint8(1+bits.LeadingZeros64(hash&^(registers-1))))
	if t == stored.Bool || columnar.IsFloat(t) && math.IsNaN(cell.Float()) {
		return
	}
	at := uint64(c.Seen)
	if c.Seen++; at < sampleSize {
		c.Sample = append(c.Sample, cell)
	} else if at, _ = bits.Mul64(c.random.Uint64(), at+1); at >= sampleSize {
		return
	}
	c.Sample[at] = columnar.Cell{Number: cell.Number, Bytes: strings.Clone(cell.Bytes[:min(len(cell.Bytes), longestSample)])}
}

// Merge returns the sketch of several files' values together. Each file has a share of the sample that follows its rows.
func Merge(t stored.Type, parts []*Column) *Column {
	all := &Column{}
	for _, p := range parts {
		if all.Seen += p.Seen; all.ranks == nil {
			all.ranks = slices.Clone(p.ranks)
		}
		for i, rank := range p.ranks {
			all.ranks[i] = max(all.ranks[i], rank)
		}
	}
	type weighted struct {
		cell   columnar.Cell
		weight float64
	}
	var pool []weighted
	total := 0.0
	for _, p := range parts {
		for _, cell := range p.Sample {
			pool = append(pool, weighted{cell, float64(p.Seen) / float64(len(p.Sample))})
			total += pool[len(pool)-1].weight
		}
	}
	slices.SortStableFunc(pool, func(a, b weighted) int { return columnar.Compare(t, a.cell, b.cell) })
	size, passed := min(len(pool), sampleSize), 0.0
	for _, w := range pool {
		for passed += w.weight; len(all.Sample) < size && (float64(len(all.Sample))+0.5)*total <= passed*float64(size); {
			all.Sample = append(all.Sample, w.cell)
		}
	}
	return all
}

// Distinct estimates the number of different values.
func (c *Column) Distinct() int64 {
	if c.ranks == nil {
		return 0
	}
	const m = float64(registers)
	sum, zeros := 0.0, 0.0
	for _, rank := range c.ranks {
		if sum += math.Ldexp(1, -int(rank)); rank == 0 {
			zeros++
		}
	}
	estimate := 0.7213 / (1 + 1.079/m) * m * m / sum
	if estimate <= 2.5*m && zeros > 0 {
		estimate = m * portable.Log(m/zeros)
	}
	return int64(math.Round(estimate))
}

// Bucket is a run of a sorted sample, and the number of values that it stands for.
type Bucket struct {
	From, To columnar.Cell
	Rows     int64
}

// Histogram cuts a merged sample into at most that many buckets of about equal depth. Equal values share a bucket.
func (c *Column) Histogram(most int) (buckets []Bucket) {
	n := len(c.Sample)
	rowsBefore := func(i int) int64 { return int64(math.Round(float64(c.Seen) * float64(i) / float64(n))) }
	for from := 0; from < n; {
		left := most - len(buckets)
		to := from + (n-from+left-1)/left
		for to < n && c.Sample[to] == c.Sample[to-1] {
			to++
		}
		buckets, from = append(buckets, Bucket{c.Sample[from], c.Sample[to-1], rowsBefore(to) - rowsBefore(from)}), to
	}
	return buckets
}
