package text

import "crypto/sha256"

// Digest stands for the supplied faces, in order. It reads their files.
func (fs *Fonts) Digest() (sum [sha256.Size]byte) {
	for _, e := range fs.supplied {
		data, _ := e.read() // one that cannot be read is not used either
		file := sha256.Sum256(data)
		sum = sha256.Sum256(append(sum[:], file[:]...))
	}
	return sum
}
