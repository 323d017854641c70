package lake

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/RoaringBitmap/roaring/v2"
	"github.com/RoaringBitmap/roaring/v2/roaring64"
)

// Positions is a set of row positions. Reading it is safe for concurrent use.
type Positions = roaring64.Bitmap

// Roaring32 decodes a 32-bit Roaring bitmap in the portable format.
func Roaring32(data []byte) (_ *Positions, err error) {
	defer recoverBitmap(&err)
	small := roaring.New()
	if _, err := small.ReadFrom(bytes.NewReader(data)); err != nil {
		return nil, err
	}
	return roaring64.Roaring32AsRoaring64(small), nil
}

// Roaring64 decodes a 64-bit Roaring bitmap in the portable format.
func Roaring64(data []byte) (_ *Positions, err error) {
	defer recoverBitmap(&err)
	// The library takes memory for as many parts as the first word claims.
	if len(data) < 8 || binary.LittleEndian.Uint64(data) > uint64(len(data)) {
		return nil, errors.New("its bitmap is cut short")
	}
	set := roaring64.New()
	_, err = set.ReadFrom(bytes.NewReader(data))
	return set, err
}

func recoverBitmap(err *error) {
	if r := recover(); r != nil {
		*err = fmt.Errorf("its bitmap is damaged: %v", r)
	}
}
