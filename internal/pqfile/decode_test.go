package pqfile

import (
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/parquet-go/parquet-go/encoding/rle"
	"github.com/parquet-go/parquet-go/format"

	"github.com/prism/prism/table"
)

func TestHybridInAnySteps(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, width := range []uint{1, 3, 8, 13, 31} {
		var want []int32
		for len(want) < 3000 {
			want = append(want, slices.Repeat([]int32{int32(random.Int64N(1 << width))}, 1+random.IntN(100)*(random.IntN(40)/39))...)
		}
		data, err := (&rle.Encoding{BitWidth: int(width)}).EncodeInt32(nil, want)
		if err != nil {
			t.Fatal(err)
		}
		h := hybrid{data: slices.Grow(data, padding), width: width}
		bits := h
		for len(want) > 0 {
			got := make([]int32, min(len(want), 1+random.IntN(200)))
			if err := h.read(got); err != nil || !slices.Equal(got, want[:len(got)]) {
				t.Fatalf("width %d: got %v, %v", width, got, err)
			}
			if want = want[len(got):]; width == 1 {
				zeros := make(table.NullBitmap, len(got)/64+2)
				err := bits.readZeros(zeros, len(got))
				for i := range 64 * len(zeros) {
					if err != nil || zeros.Get(i) != (i < len(got) && got[i] == 0) {
						t.Fatalf("bit %d is wrong: %v", i, err)
					}
				}
			}
		}
		if err := h.read(make([]int32, 16)); !errors.Is(err, errShort) {
			t.Errorf("reading past the end gave %v", err)
		}
	}
}

func TestBitPackedLevels(t *testing.T) {
	h, rest, err := levelsV1([]byte{0b00000101, 0b00111001, 0b01110111, 42}, 7, format.BitPacked, 8)
	got := make([]int32, 8)
	if err = errors.Join(err, h.read(got)); err != nil || !slices.Equal(got, []int32{0, 1, 2, 3, 4, 5, 6, 7}) || len(rest) != 1 {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestBothMeaningsOfLZ4(t *testing.T) {
	block := []byte("\x50hello") // five literals
	framed := append(binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, 5), 6), block...)
	for _, src := range [][]byte{block, framed} {
		dst := make([]byte, 5)
		if err := decompress(format.Lz4, dst, src); err != nil || string(dst) != "hello" {
			t.Errorf("got %q, %v", dst, err)
		}
	}
}

func TestListLongerThanItsBytes(t *testing.T) {
	// Field 2 is a list of 2^31-1 structures.
	if _, err := new(File).decodeThrift([]byte("\x29\xfc\xff\xff\xff\xff\x07\x00"), &footer{}); !errors.Is(err, errShort) {
		t.Errorf("got %v", err)
	}
}

func TestUntrustedRanges(t *testing.T) {
	text, number := &Node{}, &Node{}
	text.Type.V, number.Type.V = format.ByteArray, format.Int32
	legacy := &Chunk{Meta: ChunkMeta{Statistics: Statistics{LegacyMin: []byte("aaaa"), LegacyMax: []byte("bbbb")}}}
	short := &Chunk{Meta: ChunkMeta{Statistics: Statistics{Min: []byte("a"), Max: []byte("b")}}}
	f := &File{}
	if f.Range(legacy, number, true) == nil {
		t.Error("the old statistics of a signed integer were refused")
	}
	if f.Range(legacy, text, false) != nil || f.Range(legacy, number, false) != nil || f.Range(short, number, true) != nil || f.Range(short, text, false) != nil {
		t.Error("statistics in an unknown order, or of the wrong size, were trusted")
	}
}

func TestIndicesAreChecked(t *testing.T) {
	for at := range 19 {
		for index, want := range map[int32]bool{0: true, 99: true, 100: false, 1<<31 - 1: false, -1: false, -1 << 31: false} {
			indices := slices.Repeat([]int32{99}, 19)
			if indices[at] = index; allBelow(indices, 100) != want {
				t.Errorf("index %d at %d: want %v", index, at, want)
			}
		}
	}
	if allBelow(make([]int32, 9), 0) {
		t.Error("an empty dictionary has an entry")
	}
}
