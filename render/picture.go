package render

import (
	"bytes"
	"encoding/base64"
	"errors"
	"image"
	"image/draw"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"net/url"
	"strings"

	"golang.org/x/image/webp"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/scene"
	"github.com/prism/prism/limits"
)

// picture is the decoded file of an image mark.
type picture struct {
	width, height int
	pixels        *image.RGBA
}

// needsPictureSize reports whether image i takes a side from its picture.
func needsPictureSize(m *scene.Mark, i int) bool {
	return bounded(m.Width.At(i)) == 0 || bounded(m.Height.At(i)) == 0
}

// pictureBox returns the part of image i's box that its picture covers.
func pictureBox(m *scene.Mark, i int, p *picture) scene.Box {
	w, h := float64(p.width), float64(p.height)
	box := m.ImageBox(i, w, h)
	if m.Stretch.At(i) {
		return box
	}
	fit := min(box.Width()/w, box.Height()/h)
	dx, dy := float64((box.Width()-float64(w*fit))/2), float64((box.Height()-float64(h*fit))/2)
	return scene.Box{X1: box.X1 + dx, Y1: box.Y1 + dy, X2: box.X2 - dx, Y2: box.Y2 - dy}
}

// picture loads the picture at an address, once. One that cannot be had is nil,
// with a warning; the error is for limits and cancellation.
func (j *job) picture(address string) (*picture, error) {
	if p, known := j.pictures[address]; known || address == "" {
		return p, nil
	}
	if j.pictures == nil {
		j.pictures = map[string]*picture{}
	}
	p, err := j.loadPicture(address)
	j.pictures[address] = p
	if stop := j.cancelled(); stop != nil {
		return nil, stop
	}
	if d, ok := errors.AsType[diag.Diagnostic](err); ok && d.Code == diag.LimitExceeded && !j.sizeOnly {
		return nil, err
	} else if ok {
		err = errors.New(d.Message)
	}
	if err != nil {
		j.warn(address, diag.Warnf(diag.RenderImage, "", "the image %.80q cannot be loaded: %v", address, err).
			WithHint("use a PNG, JPEG, GIF or WebP file that the chart may read, or a data: URL"))
	}
	return p, nil
}

func (j *job) loadPicture(address string) (*picture, error) {
	var data []byte
	var err error
	switch {
	case scheme(address) == "data":
		data, err = decodeDataURL(address)
	case j.LoadImage == nil:
		err = errors.New("this render reads no files and no network")
	default:
		data, err = j.LoadImage(j.ctx, address)
	}
	if err != nil {
		return nil, err
	}
	return j.decodePicture(data)
}

func (j *job) decodePicture(data []byte) (*picture, error) {
	measure, decode := pictureFormat(data)
	if decode == nil {
		return nil, errors.New("it is in no format that Prism reads")
	}
	size, err := measure(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	if size.Width <= 0 || size.Height <= 0 {
		return nil, errors.New("it has no pixels")
	}
	if j.sizeOnly {
		return &picture{width: size.Width, height: size.Height}, nil
	}
	j.pixels += float64(float64(size.Width) * float64(size.Height))
	const bytesPerPixel = 12 // up to 8 as decoded, and 4 as kept
	if err := j.Limits.Check(limits.Pixels, j.pixels, "", "the pixels of the chart's images"); err != nil {
		return nil, err
	}
	if err := j.Limits.Check(limits.Memory, j.pixels*bytesPerPixel, "", "the bytes of the chart's images"); err != nil {
		return nil, err
	}
	decoded, err := decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	pixels := image.NewRGBA(image.Rect(0, 0, size.Width, size.Height))
	draw.Draw(pixels, pixels.Rect, decoded, image.Point{}, draw.Src)
	return &picture{size.Width, size.Height, pixels}, nil
}

// pictureFormat returns the decoders for a file, by its signature; nil if it is unknown.
func pictureFormat(data []byte) (func(io.Reader) (image.Config, error), func(io.Reader) (image.Image, error)) {
	switch signature := string(data[:min(4, len(data))]); {
	case signature == "\x89PNG":
		return png.DecodeConfig, png.Decode
	case strings.HasPrefix(signature, "\xff\xd8"):
		return jpeg.DecodeConfig, jpeg.Decode
	case signature == "GIF8":
		return gif.DecodeConfig, gif.Decode
	case signature == "RIFF":
		return webp.DecodeConfig, webp.Decode
	}
	return nil, nil
}

func decodeDataURL(address string) ([]byte, error) {
	header, body, ok := strings.Cut(address, ",")
	if !ok {
		return nil, errors.New("the data: URL has no comma")
	}
	body, err := url.PathUnescape(body)
	if err != nil || !strings.HasSuffix(strings.ToLower(header), ";base64") {
		return []byte(body), err
	}
	return base64.RawStdEncoding.DecodeString(strings.TrimRight(strings.Join(strings.Fields(body), ""), "="))
}
