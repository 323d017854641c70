package pqfile

import (
	"strings"

	"github.com/parquet-go/parquet-go/format"
)

// Range returns a chunk's least and greatest values, in that order, or nil if
// its statistics do not give them in an order that can be trusted. The caller
// says whether the leaf's logical type orders its values as signed numbers.
// Byte arrays may have been cut short, and floats may be NaN.
func (f *File) Range(c *Chunk, leaf *Node, signed bool) *Vector {
	stats, typ := c.Meta.Statistics, leaf.Type.V
	bytes := typ == format.ByteArray || typ == format.FixedLenByteArray
	// Before files declared an order, every type was compared as signed, and
	// byte arrays a signed byte at a time.
	obvious := signed && !bytes
	low, high := stats.Min, stats.Max
	if obvious && (low == nil || high == nil) {
		low, high = stats.LegacyMin, stats.LegacyMax
	}
	if low == nil || high == nil || typ == format.Int96 || (!obvious && !leaf.ordered) || (bytes && signed && f.misordersDecimals()) {
		return nil
	}
	switch v := (&Vector{}); {
	case typ == format.Boolean && len(low) == 1 && len(high) == 1:
		v.Bools = []bool{low[0]&1 != 0, high[0]&1 != 0}
		return v
	case typ == format.ByteArray && !signed:
		v.Bytes = []string{string(low), string(high)}
		return v
	case leaf.width() > 0 && len(low) == leaf.width() && len(high) == leaf.width():
		if _, err := v.readPlain(leaf, append(low[:len(low):len(low)], high...), 2); err == nil {
			return v
		}
	}
	return nil
}

// misordersDecimals reports whether the writer is Arrow before version 4, which
// compared the bytes of decimals as signed.
func (f *File) misordersDecimals() bool {
	for _, old := range [...]string{"parquet-cpp version ", "parquet-cpp-arrow version 2.", "parquet-cpp-arrow version 3."} {
		if strings.HasPrefix(f.CreatedBy, old) {
			return true
		}
	}
	return false
}
