package csv

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestAWordParsesAsItsBytesDo(t *testing.T) {
	const alphabet = "00112233445566778899..,-+ e/:\x00\xb0\xff"
	random, read := rand.New(rand.NewPCG(1, 2)), 0
	for range 200_000 {
		var word [8]byte
		for i := range word {
			word[i] = alphabet[random.IntN(len(alphabet))]
		}
		cell, decimal := word[:random.IntN(8)], ".,"[random.IntN(2)]
		digits, scale, ok := parseShort(cell, decimal)
		wantDigits, wantScale, wantOK := parseShort(slices.Clip(cell), decimal) // with no room for a word
		if ok != wantOK || ok && (digits != wantDigits || scale != wantScale) {
			t.Fatalf("%q is %d, %d, %t; want %d, %d, %t", cell, digits, scale, ok, wantDigits, wantScale, wantOK)
		}
		if ok {
			read++
		}
	}
	if digits, scale, ok := parseShort([]byte("-123.456"), '.'); read == 0 || digits != -123456 || scale != 3 || !ok {
		t.Errorf("%d were read, and a full word is %d, %d, %t", read, digits, scale, ok)
	}
}
