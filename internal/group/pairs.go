package group

import "math/bits"

// Pairs numbers pairs of codes, in the order first seen. It uses them as the row and column of a grid
// until that would be too large, and hashes them from then on.
type Pairs struct {
	count int32

	grid  []int32
	shift int // a row of the grid has 1<<shift cells

	hashed intTable
	keys   []int64
}

const maxGrid = 1 << 18

// Len returns the number of pairs so far.
func (p *Pairs) Len() int { return int(p.count) }

// Bytes estimates the memory that p holds.
func (p *Pairs) Bytes() int64 { return int64(16*len(p.hashed.slots) + 4*len(p.grid)) }

// Reset empties p and keeps its memory.
func (p *Pairs) Reset() {
	clear(p.grid)
	p.hashed.reset()
	p.count = 0
}

// Code replaces each of left with the code of its pair. The codes on each side are below rows and columns.
func (p *Pairs) Code(left, right []int32, rows, columns int) {
	right = right[:len(left)]
	if p.hashed.used == 0 && p.fit(rows, columns, len(left)) {
		grid, shift, count := p.grid, p.shift&31, p.count
		for i, l := range left {
			cell := &grid[l<<shift|right[i]]
			if *cell == 0 {
				count++
				*cell = count
			}
			left[i] = *cell - 1
		}
		p.count = count
		return
	}
	p.cells(func(l, r int, stored int32) {
		code := stored - 1
		p.hashed.find(int64(l)<<32|int64(r), &code)
	})
	p.grid, p.shift = nil, 0
	p.keys = resize(p.keys, len(left))
	for i, l := range left {
		p.keys[i] = int64(l)<<32 | int64(right[i])
	}
	p.hashed.code(left, p.keys, &p.count)
}

// fit makes the grid large enough, unless it would be huge or nearly empty.
func (p *Pairs) fit(rows, columns, batch int) bool {
	shift := max(p.shift, bits.Len(uint(columns-1)))
	if shift == p.shift && rows<<shift <= len(p.grid) {
		return true
	}
	size := max(1<<bits.Len(uint(rows-1)), len(p.grid)>>p.shift) << shift
	if size > min(maxGrid, 64*(batch+int(p.count))) {
		return false
	}
	grid := make([]int32, size)
	p.cells(func(l, r int, stored int32) { grid[l<<shift|r] = stored })
	p.grid, p.shift = grid, shift
	return true
}

// cells visits the cells of the grid that are in use.
func (p *Pairs) cells(visit func(left, right int, stored int32)) {
	for i, stored := range p.grid {
		if stored != 0 {
			visit(i>>p.shift, i&(1<<p.shift-1), stored)
		}
	}
}
