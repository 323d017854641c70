package opener

import (
	"bytes"
	"compress/bzip2"
	"context"
	"errors"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/redact"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
)

// compression names the compression of a file that starts with head, if any.
func compression(head []byte) string {
	switch {
	case bytes.HasPrefix(head, []byte("\x1f\x8b")):
		return "gzip"
	case bytes.HasPrefix(head, []byte("\x28\xb5\x2f\xfd")),
		len(head) > 4 && head[0]&0xf0 == 0x50 && string(head[1:4]) == "\x2a\x4d\x18": // a skippable frame
		return "zstd"
	case len(head) > 10 && string(head[:3]) == "BZh" && string(head[4:10]) == "1AY&SY":
		return "bzip2"
	}
	return ""
}

// decompress spools the content of a compressed file, since scans read it in
// parallel and more than once.
func decompress(ctx context.Context, f source.File, method string, lim limits.Limits) (source.File, error) {
	info := f.Info()
	in := newFileStream(f)
	var r io.Reader
	var err error
	switch method {
	case "gzip":
		r, err = gzip.NewReader(in)
	case "bzip2":
		r = bzip2.NewReader(in)
	default:
		var z *zstd.Decoder
		if z, err = zstd.NewReader(in, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(uint64(lim.Get(limits.Memory)))); err == nil {
			defer z.Close()
		}
		r = z
	}
	if err == nil {
		f, err = source.Spool(ctx, info, &growthGuard{r: r, in: in, lim: lim})
	}
	if d := (diag.Diagnostic{}); err != nil && !errors.As(err, &d) && ctx.Err() == nil {
		err = diag.Errorf(diag.SourceMalformed, "", "cannot decompress %q as %s: %v", redact.URL(info.Name), method, err).
			WithHint("the file may be cut short or damaged").WithCause(err)
	}
	return f, err
}

// fileStream reads a file from start to end in large ranges.
type fileStream struct {
	f           source.File
	buf, unread []byte
	offset      int64 // of the end of buf
}

func newFileStream(f source.File) *fileStream {
	size := int64(256 << 10)
	if f.Info().Remote {
		size = 4 << 20
	}
	return &fileStream{f: f, buf: make([]byte, min(size, f.Info().Size))}
}

func (s *fileStream) Read(p []byte) (int, error) {
	if len(s.unread) == 0 {
		buf := s.buf[:min(int64(len(s.buf)), s.f.Info().Size-s.offset)]
		if len(buf) == 0 {
			return 0, io.EOF
		}
		if err := source.ReadRange(s.f, buf, s.offset); err != nil {
			return 0, err
		}
		s.unread, s.offset = buf, s.offset+int64(len(buf))
	}
	n := copy(p, s.unread)
	s.unread = s.unread[n:]
	return n, nil
}

// growthGuard compares what a decompressor has written with what it has read
// so far, so that a bomb is refused early.
type growthGuard struct {
	r   io.Reader
	in  *fileStream
	out int64
	lim limits.Limits
}

func (g *growthGuard) Read(p []byte) (int, error) {
	n, err := g.r.Read(p)
	if g.out += int64(n); g.out > limits.ExpansionFloor {
		growth := g.out / max(1, g.in.offset-int64(len(g.in.unread)))
		if err := g.lim.Check(limits.Expansion, float64(growth), "", "the growth of "+redact.URL(g.in.f.Info().Name)); err != nil {
			return 0, err
		}
	}
	return n, err
}

// textEncoding returns the encoding to convert text from, or nil to leave it.
// A byte order mark outranks the setting, as it does in a browser.
func textEncoding(head []byte, name string) (encoding.Encoding, error) {
	little, big := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	switch {
	case bytes.HasPrefix(head, []byte("\xef\xbb\xbf")):
		return nil, nil
	case bytes.HasPrefix(head, []byte("\xff\xfe\x00\x00")), bytes.HasPrefix(head, []byte("\x00\x00\xfe\xff")):
		return utf32.UTF32(utf32.LittleEndian, utf32.UseBOM), nil
	case bytes.HasPrefix(head, []byte("\xff\xfe")), bytes.HasPrefix(head, []byte("\xfe\xff")):
		return little, nil
	case name != "":
		enc, err := htmlindex.Get(name)
		if err != nil {
			return nil, diag.Errorf(diag.SourceFormat, "", "there is no text encoding %q", name).
				WithHint("use a name such as utf-8, utf-16le, windows-1252, iso-8859-2 or shift_jis")
		}
		if enc == unicode.UTF8 {
			return nil, nil
		}
		return enc, nil
	}
	// In UTF-16, every digit and separator has a zero byte on the same side.
	var zeros [2]int
	for i, c := range head {
		if c == 0 {
			zeros[i%2]++
		}
	}
	switch {
	case zeros[1] > len(head)/8 && zeros[0] <= zeros[1]/16:
		return little, nil
	case zeros[0] > len(head)/8 && zeros[1] <= zeros[0]/16:
		return big, nil
	}
	return nil, nil
}
