package group

import "github.com/prism/prism/table"

// Unknown is what a [Finder] gives for a row that it cannot place.
const Unknown = -1

// Finder looks up keys without adding them. Any number of finders, one a
// goroutine, may read an index at once, as long as nothing adds to it meanwhile.
type Finder struct {
	scratch coder
	texts   []string
	codes   []int32
	pairs   []int64
}

// Find writes the group of each row to ids. It may give Unknown for a key that
// the index has, such as null: only [Index.Add] has the last word.
func (f *Finder) Find(x *Index, ids []int32, keys []table.Column) {
	if len(keys) == 0 || x.coders == nil {
		giveUp(ids)
		return
	}
	f.findCodes(&x.coders[0], ids, keys[0])
	for i, key := range keys[1:] {
		f.codes = resize(f.codes, len(ids))
		f.findCodes(&x.coders[i+1], f.codes, key)
		f.findPairs(&x.pairs[i], ids, f.codes)
	}
}

func (f *Finder) findCodes(c *coder, out []int32, col table.Column) {
	if s, ok := col.(*table.StringColumn); ok {
		texts := s.Values
		if s.Codes != nil {
			f.texts = resize(f.texts, len(out))
			for i := range f.texts {
				f.texts[i] = s.At(i)
			}
			texts = f.texts
		}
		c.texts.lookUp(out, texts)
	} else if bits, wall, ok := f.scratch.bitsOf(col); ok && c.kind == col.Kind() && c.wall == wall {
		c.ints.lookUp(out, bits)
	} else {
		giveUp(out)
	}
	for i := range table.Nulls(col).All {
		out[i] = Unknown
	}
}

func (f *Finder) findPairs(p *Pairs, left, right []int32) {
	if p.hashed.used == 0 {
		for i, l := range left {
			cell := int(l)<<p.shift | int(right[i])
			if left[i] = Unknown; cell >= 0 && cell < len(p.grid) && right[i] < 1<<p.shift {
				left[i] = p.grid[cell] - 1
			}
		}
		return
	}
	f.pairs = resize(f.pairs, len(left))
	for i, l := range left {
		f.pairs[i] = int64(l)<<32 | int64(right[i]) // negative, and so absent, if either is Unknown
	}
	p.hashed.lookUp(left, f.pairs)
}

func giveUp(ids []int32) {
	for i := range ids {
		ids[i] = Unknown
	}
}
