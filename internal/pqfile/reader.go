package pqfile

import (
	"errors"

	"github.com/parquet-go/bitpack/unsafecast"

	"github.com/prism/prism/table"
)

// Reader reads one leaf, a chunk at a time, and keeps its buffers between them.
type Reader struct {
	// BytesRead counts what has been fetched from the file. The caller may reset it.
	BytesRead int64

	file  *File
	leaf  *Node
	chunk *Chunk

	offset, chunkEnd int64 // of the next page; and where the chunk claims to end
	unread           int64 // values in the chunk
	dictionary       *Vector
	entries          int

	header              pageHeader
	left                int // values in the page
	reps, defs, indices hybrid
	coded               bool
	values              []byte // of a page that is not coded

	windowAt            int64
	window, page, plain []byte
	lengths, prefixes   []int32
	deltas              []int64
	zeros               table.NullBitmap
	run                 Run
}

// Run is consecutive values from one page, nulls included. It is valid until
// the reader is next used, and the caller may overwrite its slices, but not
// those of the dictionary.
type Run struct {
	// Nulls marks the nulls of a leaf that is directly under the root and not
	// repeated. Any other leaf has Defs instead, and Reps if it can repeat.
	Nulls      table.NullBitmap
	Defs, Reps []int32

	// Present counts the values that are not null. They are in Plain, or, if
	// Dictionary is not nil, they are its entries at the Indices.
	Present    int
	Plain      Vector
	Dictionary *Vector // the same throughout a chunk
	Indices    []int32
}

// NewReader returns a reader of a leaf of the file.
func (f *File) NewReader(leaf *Node) *Reader { return &Reader{file: f, leaf: leaf} }

// Start moves to the leaf's chunk in a row group.
func (r *Reader) Start(group *RowGroup) error {
	r.chunk = &group.Chunks[r.leaf.First]
	meta := &r.chunk.Meta
	// Writers put 0, or an offset past the data, for a dictionary that is not there.
	if r.offset = meta.DataOffset; meta.DictionaryOffset > 0 && (meta.DictionaryOffset < r.offset || r.offset == 0) {
		r.offset = meta.DictionaryOffset
	}
	r.chunkEnd, r.unread, r.left, r.dictionary, r.entries = r.offset+meta.Size, meta.Values, 0, nil, 0
	switch {
	case r.chunk.Encrypted:
		return ErrEncrypted
	case r.chunk.Path != "":
		return UnsupportedError("columns that are kept in other files")
	}
	return nil
}

// Available returns the most values that Read can give now, which is 0 only at
// the end of the chunk.
func (r *Reader) Available() (int, error) {
	for r.left == 0 && r.unread > 0 {
		if err := r.readPage(); err != nil {
			return 0, err
		}
	}
	return int(min(int64(r.left), r.unread)), nil
}

// DropPage moves past the available values without decoding them.
func (r *Reader) DropPage() { r.left, r.unread = 0, r.unread-int64(r.left) }

// Read decodes the next n values, which must be available.
func (r *Reader) Read(n int) (run *Run, err error) {
	run = &r.run
	r.left, r.unread = r.left-n, r.unread-int64(n)
	if err := r.readLevels(n); err != nil {
		return nil, err
	}
	if run.Dictionary = nil; !r.coded || run.Present == 0 {
		r.values, err = run.Plain.readPlain(r.leaf, r.values, run.Present)
		return run, err
	}
	// There is room for the caller to make places for the nulls.
	run.Dictionary, run.Indices = r.dictionary, resize(run.Indices, n)[:run.Present]
	if err := r.indices.read(run.Indices); err != nil {
		return nil, err
	}
	if !allBelow(run.Indices, int32(r.entries)) {
		return nil, errors.New("an index is outside its dictionary")
	}
	return run, nil
}

// allBelow reports whether every index is from 0 to n-1.
func allBelow(indices []int32, n int32) bool {
	// Adding room sets the top bit of an index that is too large, in both halves of a word at once.
	const tops = 1<<63 | 1<<31
	room := uint64(1<<31-uint32(n)) * (1<<32 + 1)
	var seen uint64
	for ; len(indices) >= 8; indices = indices[8:] {
		w := (*[4]uint64)(unsafecast.Slice[uint64](indices[:8]))
		seen |= w[0] | w[1] | w[2] | w[3] | (w[0] + room) | (w[1] + room) | (w[2] + room) | (w[3] + room)
	}
	for _, i := range indices {
		seen |= uint64(uint32(i)) | uint64(uint32(i)+uint32(room))
	}
	return seen&tops == 0
}

func (r *Reader) readLevels(n int) error {
	run := &r.run
	run.Present, run.Nulls = n, nil
	if r.leaf.flat {
		if r.leaf.Def == 0 {
			return nil
		}
		r.zeros = resize(r.zeros, n/64+2)
		clear(r.zeros)
		err := r.defs.readZeros(r.zeros, n)
		if run.Present -= r.zeros.Count(); run.Present < n {
			run.Nulls = r.zeros[:(n+63)/64]
		}
		return err
	}
	if r.leaf.Rep > 0 {
		run.Reps = resize(run.Reps, n)
		if err := r.reps.read(run.Reps); err != nil {
			return err
		}
	}
	run.Defs = resize(run.Defs, n)
	if r.leaf.Def == 0 {
		clear(run.Defs)
		return nil
	}
	err := r.defs.read(run.Defs)
	for _, def := range run.Defs {
		if def != r.leaf.Def {
			run.Present--
		}
	}
	return err
}
