package paimon

import (
	"context"
	"encoding/binary"
	"errors"
	"hash/crc32"

	"github.com/prism/prism/internal/lake"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
)

// The numbers that start a deletion vector of 32-bit positions, big-endian, and of 64-bit ones, little-endian.
const magic32, magic64 = 1581511376, 1681511377

// deletions returns the deleted positions of a file, or nil if it has no deletion vector.
func (v *view) deletions(ctx context.Context, f *dataFile) (deleted *lake.Positions, err error) {
	ref := f.vector
	if ref == nil {
		return nil, nil
	}
	use := func(path string) error {
		const role = "index file"
		file, err := v.Open(ctx, path, role)
		if err != nil {
			return err
		}
		defer file.Close() //nolint:errcheck // it was only read
		// Only the length of the 64-bit form counts the size before it and the checksum after.
		room := file.Info().Size - ref.offset
		if ref.offset < 0 || ref.length < 0 || ref.length > room {
			return v.Damaged(path, role, errCutShort)
		}
		if err := v.Limits.Check(limits.Memory, float64(ref.length), "", "the deletion vector of "+f.name); err != nil {
			return err
		}
		data := make([]byte, min(ref.length+8, room))
		if err := source.ReadRange(file, data, ref.offset); err != nil {
			return err
		}
		deleted, err = parseVector(data)
		return v.Damaged(path, role, err)
	}
	switch {
	case ref.external != "":
		err = use(ref.external)
	case v.schema.enabled("index-file-in-data-file-dir"):
		err = v.inBucket(ctx, f, ref.name, use)
	default:
		err = use(v.path("index/" + ref.name))
	}
	return deleted, err
}

// parseVector reads a size, a magic number, a portable Roaring bitmap and a checksum.
func parseVector(data []byte) (*lake.Positions, error) {
	if len(data) < 12 || int64(binary.BigEndian.Uint32(data)) > int64(len(data)-8) {
		return nil, errCutShort
	}
	body := data[4:][:binary.BigEndian.Uint32(data)]
	if len(body) < 4 || crc32.ChecksumIEEE(body) != binary.BigEndian.Uint32(data[4+len(body):]) {
		return nil, errors.New("a deletion vector does not match its checksum")
	}
	switch {
	case binary.BigEndian.Uint32(body) == magic32:
		return lake.Roaring32(body[4:])
	case binary.LittleEndian.Uint32(body) == magic64:
		return lake.Roaring64(body[4:])
	}
	return nil, errors.New("a deletion vector is of an unknown kind")
}
