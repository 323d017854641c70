// Package avrofile reads Avro object container files, such as manifests.
//
// A record comes out as a table object, an array as a list, a map as an object,
// a union as its branch, and bytes, fixed and enum values as strings. Logical
// types are ignored: a date is its Int and a decimal its bytes. hamba/avro parses
// the schema; values are decoded here, so that every length is checked before use.
package avrofile

import (
	"bytes"
	"compress/bzip2"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"

	"github.com/prism/prism/limits"
	"github.com/prism/prism/table"
)

// Reader reads files, and parses each distinct schema once. It is safe for concurrent use.
type Reader struct {
	Limits limits.Limits
	// Names renames the fields that have these values of the attribute "field-id".
	Names map[int]string

	schemas schemas
}

var errCut = errors.New("it is cut short")

// Read passes each record of a file to use, and returns the file's metadata.
// An error about the file's content is plain, for the caller to name the file.
func (r *Reader) Read(data []byte, use func(record table.Value) error) (map[string]string, error) {
	const syncSize = 16
	rest, ok := bytes.CutPrefix(data, []byte("Obj\x01"))
	if !ok {
		return nil, errors.New("it is not an Avro file")
	}
	d, meta := &decoder{rest: rest}, map[string]string{}
	d.blocks(func() { key := d.text(); meta[key] = d.text() })
	sync := d.take(syncSize)
	if d.err != nil {
		return nil, d.err
	}
	root, err := r.schemas.get(meta["avro.schema"], r.Names)
	if err != nil {
		return nil, fmt.Errorf("its schema: %w", err)
	}
	blocks := inflater{codec: meta["avro.codec"], lim: r.Limits}
	defer blocks.close()
	for len(d.rest) > 0 {
		count, packed := d.long(), d.take(d.long())
		if marker := d.take(syncSize); d.err != nil {
			return nil, d.err
		} else if !bytes.Equal(marker, sync) {
			return nil, errors.New("a block does not end with the file's marker")
		}
		block, err := blocks.inflate(packed)
		if err != nil {
			return nil, err
		}
		if count < 0 || count > int64(len(block)) {
			return nil, errors.New("a block has more records than bytes")
		}
		records := &decoder{rest: block}
		for range count {
			record := records.value(root, 0)
			if records.err != nil {
				return nil, records.err
			}
			if err := use(record); err != nil {
				return nil, err
			}
		}
		if len(records.rest) > 0 {
			return nil, errors.New("a block has bytes after its last record")
		}
	}
	return meta, nil
}

// inflater decompresses blocks, each valid until the next.
type inflater struct {
	codec string
	lim   limits.Limits
	out   bytes.Buffer
	flate io.ReadCloser
	zstd  *zstd.Decoder
}

func (z *inflater) close() {
	if z.zstd != nil {
		z.zstd.Close()
	}
}

func (z *inflater) inflate(packed []byte) (_ []byte, err error) {
	most := min(z.lim.Get(limits.Memory), max(limits.ExpansionFloor, int64(len(packed))*z.lim.Get(limits.Expansion)))
	tooLarge := errors.New("a block grows past the limits on memory or expansion")
	var in io.Reader = bytes.NewReader(packed)
	switch z.codec {
	case "", "null":
		return packed, nil
	case "snappy":
		body := packed[:max(len(packed)-crc32.Size, 0)]
		if n, err := s2.DecodedLen(body); err != nil {
			return nil, err
		} else if int64(n) > most {
			return nil, tooLarge
		}
		block, err := s2.Decode(nil, body)
		if err == nil && crc32.ChecksumIEEE(block) != binary.BigEndian.Uint32(packed[len(body):]) {
			err = errors.New("a block fails its checksum")
		}
		return block, err
	case "deflate":
		if z.flate == nil {
			z.flate = flate.NewReader(in)
		} else {
			err = z.flate.(flate.Resetter).Reset(in, nil)
		}
		in = z.flate
	case "zstandard":
		if z.zstd == nil {
			z.zstd, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderLowmem(true))
		}
		if err == nil {
			in, err = z.zstd, z.zstd.Reset(in)
		}
	case "bzip2":
		in = bzip2.NewReader(in)
	default:
		err = fmt.Errorf("the Avro codec %q is not supported", z.codec)
	}
	if z.out.Reset(); err == nil {
		_, err = z.out.ReadFrom(io.LimitReader(in, most+1))
	}
	if int64(z.out.Len()) > most {
		err = tooLarge
	}
	return z.out.Bytes(), err
}
