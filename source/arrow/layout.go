package arrow

import (
	"context"
	"encoding/binary"
	"errors"
	"io"

	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
)

const (
	fileMagic       = "ARROW1\x00\x00"
	oldFeatherMagic = "FEA1\x00\x00\x00\x00"
	continuation    = "\xff\xff\xff\xff" // before the length of a message
)

var (
	errCut      = errors.New("it ends too soon")
	errMetadata = errors.New("its metadata is not valid")
)

// layout says where a file's messages are. Knowing that lets a stream be read in parallel too.
type layout struct {
	header       flatBuffer // the message with the schema
	dictionaries []block    // which every record batch needs
	blocks       []block    // the record batches, and any dictionaries between them
	sequential   bool       // there are some between them
}

// block is one message.
type block struct {
	meta        flatBuffer
	start, size int64 // of the body
	rows        int64 // of a record batch
}

func (f *file) bytes(offset, n int64) ([]byte, error) {
	if offset < 0 || n < 0 || n > f.stored.Info().Size-offset {
		return nil, errCut
	}
	if err := f.lim.Check(limits.Memory, float64(n), "", "a record batch of "+f.info.Name); err != nil {
		return nil, err
	}
	p := make([]byte, n)
	return p, source.ReadRange(f.stored, p, offset)
}

func (f *file) readLayout(ctx context.Context) error {
	switch head, err := f.bytes(0, 8); {
	case err != nil:
		return err
	case string(head) == oldFeatherMagic:
		return diag.Errorf(diag.SourceFormat, "", "%q is in version 1 of Feather, which cannot be read", f.info.Name).
			WithHint("write it again as version 2, the default of pyarrow and of R's arrow package")
	case string(head) == fileMagic:
		return f.readFooter(ctx)
	}
	// A stream may end with a mark, or just end.
	for offset := int64(0); offset < f.stored.Info().Size; {
		b, err := f.readBlock(ctx, offset)
		if err != nil {
			return err
		}
		if b.meta == nil {
			if b.start < f.stored.Info().Size {
				return errors.New("there is more after the end of its stream")
			}
			break
		}
		switch kind := b.meta.root().byte(messageKind); {
		case (kind == schemaMessage) != (offset == 0):
			return errMetadata
		case kind == schemaMessage:
			f.header = b.meta
		case kind == dictionaryMessage && f.blocks == nil:
			f.dictionaries = append(f.dictionaries, b)
		default:
			f.blocks, f.sequential = append(f.blocks, b), f.sequential || kind == dictionaryMessage
		}
		offset = b.start + b.size
	}
	if f.header == nil {
		return errCut
	}
	return nil
}

func (f *file) readFooter(ctx context.Context) error {
	end := f.stored.Info().Size - 10
	tail, err := f.bytes(end, 10)
	if err != nil {
		return err
	}
	if string(tail[4:]) != fileMagic[:6] {
		return errCut
	}
	size := int64(binary.LittleEndian.Uint32(tail))
	footer, err := f.bytes(end-size, size)
	if err != nil {
		return err
	}
	root := flatBuffer(footer).root()
	f.header = schemaAsMessage(root.table(footerSchema))
	checkMessage(f.header)
	for i, blocks := range []*[]block{&f.dictionaries, &f.blocks} {
		for at := range root.vector(footerDictionaries+i, 24) {
			b, err := f.readBlock(ctx, root.buf.int64(at))
			if err != nil {
				return err
			}
			*blocks = append(*blocks, b)
		}
	}
	return nil
}

// readBlock reads a message's metadata, which is nil at the mark that ends a stream.
func (f *file) readBlock(ctx context.Context, offset int64) (b block, err error) {
	if err := ctx.Err(); err != nil {
		return b, err
	}
	// Guessing the size saves a round trip for each message of a remote file.
	ahead, err := f.bytes(offset, max(4, min(2048, f.stored.Info().Size-offset)))
	if err != nil {
		return b, err
	}
	prefix := int64(4) // as writers before Arrow 0.15 had it
	if string(ahead[:4]) == continuation {
		prefix = 8
	}
	if int64(len(ahead)) < prefix {
		return b, errCut
	}
	size := int64(binary.LittleEndian.Uint32(ahead[prefix-4:]))
	switch b.start = offset + prefix + size; {
	case size == 0:
		return b, nil
	case prefix+size <= int64(len(ahead)):
		b.meta = append(b.meta, ahead[prefix:prefix+size]...)
	default:
		if b.meta, err = f.bytes(offset+prefix, size); err != nil {
			return b, err
		}
	}
	b.rows, b.size = checkMessage(b.meta), b.meta.root().int64(messageBodySize)
	if b.size < 0 || b.size > f.stored.Info().Size-b.start {
		return b, errCut
	}
	return b, nil
}

// messages feeds the library a file's schema and then some of its blocks.
type messages struct {
	file     *file
	blocks   []block
	stats    *source.Stats
	begun    bool
	unpacked float64 // bytes of dictionaries, which are all kept
}

func (m *messages) Retain()  {}
func (m *messages) Release() {}

func (m *messages) Message() (*ipc.Message, error) {
	if !m.begun {
		m.begun = true
		return ipc.NewMessage(memory.NewBufferBytes(m.file.header), memory.NewBufferBytes(nil)), nil
	}
	if len(m.blocks) == 0 {
		return nil, io.EOF
	}
	b, f := m.blocks[0], m.file
	m.blocks = m.blocks[1:]
	body, err := f.bytes(b.start, b.size)
	if err != nil {
		return nil, err
	}
	m.stats.BytesRead.Add(b.size)
	size := unpackedSize(b.meta, body)
	if size > limits.ExpansionFloor {
		if err := f.lim.Check(limits.Expansion, float64(int64(size/float64(b.size))), "", "the growth of "+f.info.Name); err != nil {
			return nil, err
		}
	}
	if err := f.lim.Check(limits.Memory, m.unpacked+size, "", "a record batch of "+f.info.Name); err != nil {
		return nil, err
	}
	if root := b.meta.root(); root.byte(messageKind) == dictionaryMessage && (!f.sequential || root.table(messageHeader).byte(dictionaryIsDelta) != 0) {
		m.unpacked += size
	}
	return ipc.NewMessage(memory.NewBufferBytes(b.meta), memory.NewBufferBytes(body)), nil
}
