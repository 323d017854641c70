package json

import (
	"bytes"
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/prism/prism/internal/parallel"
	"github.com/prism/prism/internal/redact"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
	"github.com/prism/prism/source/internal/legacy"
	"github.com/prism/prism/table"
)

// longestRow is the most bytes in a row of a file that is streamed.
const longestRow = 16 << 20

// errNotPlain says that a file is something other than objects in plain JSON, in an array or one after another.
var errNotPlain = errors.New("the rows are not plain")

// outline is what one pass over all of a file's rows has found. It does not change afterwards.
type outline struct {
	keys
	commas  bool
	starts  []int64 // of each split and then the end
	rows    int64
	notUTF8 bool
}

// keys are those of some rows, in the order first seen, each with the kind that holds its values.
type keys struct {
	written []string // with quotes and escapes
	kinds   []table.Kind
	index   map[string]int
}

// find returns the position of a key, trying the likeliest first, or -1.
func (k *keys) find(key []byte, likely int) int {
	if likely < len(k.written) && k.written[likely] == string(key) {
		return likely
	}
	if i, ok := k.index[string(key)]; ok {
		return i
	}
	return -1
}

func (k *keys) add(key []byte, kind table.Kind, likely int) int {
	i := k.find(key, likely)
	if i < 0 {
		if k.index == nil {
			k.index = map[string]int{}
		}
		i, k.written, k.kinds = len(k.written), append(k.written, string(key)), append(k.kinds, kind)
		k.index[k.written[i]] = i
	}
	if k.kinds[i] != kind {
		k.kinds[i] = table.Widen(k.kinds[i], kind)
	}
	return i
}

// fields returns the schema, and the field of each key. Keys that are escaped differently share one.
func (k *keys) fields() (schema table.Schema, fieldOf []int, err error) {
	index := map[string]int{}
	for i, written := range k.written {
		text, _ := legacy.Repair([]byte(written))
		name, err := table.ParseJSON(text)
		if err != nil {
			return nil, nil, errNotPlain
		}
		at, ok := index[name.Str()]
		if !ok {
			at, schema = len(schema), append(schema, table.Field{Name: name.Str()})
			index[name.Str()] = at
		}
		schema[at].Kind, fieldOf = table.Widen(schema[at].Kind, k.kinds[i]), append(fieldOf, at)
	}
	for i := range schema {
		if schema[i].Kind == table.KindNull {
			schema[i].Kind = table.KindAny
		}
	}
	return schema, fieldOf, nil
}

// see adds the whole rows at the start of some text, and returns how many bytes they take.
func (o *outline) see(text []byte, last bool) (used int) {
	next := 0
	w := walker{
		text: text, commas: o.commas,
		member: func(key, value []byte) { next = o.add(key, kindOf(value), next) + 1 },
		endRow: func() { o.rows, next = o.rows+1, 0 },
	}
	used = w.rows(last)
	o.notUTF8 = o.notUTF8 || !utf8.Valid(text[:used])
	return used
}

// surveyor makes an outline.
type surveyor struct {
	file      source.File
	lim       limits.Limits
	splitSize int64
}

func read(f source.File, buf []byte, start, end int64) ([]byte, error) {
	buf = slices.Grow(buf[:0], int(end-start))[:end-start]
	return buf, source.ReadRange(f, buf, start)
}

func (s surveyor) survey(ctx context.Context) (*outline, error) {
	const peek = 4096
	size := s.file.Info().Size
	head, err := read(s.file, nil, 0, min(peek, size))
	if err != nil {
		return nil, err
	}
	start := int64(len(head) - len(bytes.TrimLeft(head, leading)))
	if first(head) != '[' {
		o, err := s.byLines(ctx, start, size)
		if errors.Is(err, errNotPlain) { // rows may span lines, or share one
			return s.inOrder(ctx, start, size, false)
		}
		return o, err
	}
	from := max(start+1, size-peek)
	tail, err := read(s.file, nil, from, size)
	if err != nil {
		return nil, err
	}
	tail, closed := bytes.CutSuffix(bytes.TrimRight(tail, " \t\r\n"), []byte("]"))
	if !closed {
		return nil, errNotPlain
	}
	return s.inOrder(ctx, start+1, from+int64(len(tail)), true)
}

// inOrder finds where rows end by walking from the first to the last.
func (s surveyor) inOrder(ctx context.Context, start, end int64, commas bool) (*outline, error) {
	o := &outline{commas: commas, starts: []int64{start}}
	var text []byte
	for window := s.splitSize; start < end; {
		var err error
		if text, err = read(s.file, text, start, min(start+window, end)); err != nil {
			return nil, err
		}
		last := start+window >= end
		switch used := int64(o.see(text, last)); {
		case used > 0:
			start, window = start+used, s.splitSize
			o.starts = append(o.starts, start)
		case last || window >= longestRow:
			return nil, errNotPlain
		default:
			window *= 4
		}
		if err := errors.Join(ctx.Err(), s.checkKeys(len(o.written))); err != nil {
			return nil, err
		}
	}
	return o, nil
}

// byLines cuts a file at line ends and walks the pieces on every core. If each piece is
// whole rows then, from the first on, every cut was between two.
func (s surveyor) byLines(ctx context.Context, start, end int64) (*outline, error) {
	count := int((end - start + s.splitSize - 1) / s.splitSize)
	o := &outline{starts: make([]int64, count+1)}
	o.starts[0] = start
	err := parallel.Each(ctx, count, runtime.GOMAXPROCS(0), func(i int) (err error) {
		o.starts[i+1], err = s.nextLine(start+int64(i+1)*s.splitSize, end)
		return err
	})
	if err != nil {
		return nil, err
	}
	o.starts = slices.Compact(o.starts)
	// Pieces are merged a round at a time, which bounds the keys held.
	parts := make([]outline, 8*runtime.GOMAXPROCS(0))
	buffers := sync.Pool{New: func() any { return new([]byte) }}
	for starts := o.starts; len(starts) > 1; {
		round := parts[:min(len(parts), len(starts)-1)]
		clear(round)
		err := parallel.Each(ctx, len(round), runtime.GOMAXPROCS(0), func(i int) (err error) {
			text := buffers.Get().(*[]byte)
			defer buffers.Put(text)
			if *text, err = read(s.file, *text, starts[i], starts[i+1]); err == nil && round[i].see(*text, true) < len(*text) {
				return errNotPlain
			}
			return err
		})
		if err != nil {
			return nil, err
		}
		for _, part := range round {
			o.rows, o.notUTF8 = o.rows+part.rows, o.notUTF8 || part.notUTF8
			for i, key := range part.written {
				o.add([]byte(key), part.kinds[i], i)
			}
		}
		if err := s.checkKeys(len(o.written)); err != nil {
			return nil, err
		}
		starts = starts[len(round):]
	}
	return o, nil
}

// nextLine returns the offset after the first line end from the given one on, or the end.
func (s surveyor) nextLine(offset, end int64) (int64, error) {
	for at, step := offset, int64(1024); at < end; at, step = at+step, step*4 {
		if at-offset > s.splitSize { // hardly a row a line
			return 0, errNotPlain
		}
		text, err := read(s.file, nil, at, min(at+step, end))
		if i := bytes.IndexByte(text, '\n'); i >= 0 || err != nil {
			return at + int64(i) + 1, err
		}
	}
	return end, nil
}

func (s surveyor) checkKeys(n int) error {
	const bytesEach = 1024 // a name, and buffers in every scan
	return s.lim.Check(limits.Memory, bytesEach*float64(n), "", "the fields of "+redact.URL(s.file.Info().Name))
}
