package server

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"html"
	"io"
	"net/http"
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/redact"
	"github.com/prism/prism/limits"
)

// imageAddress finds where an image mark's picture is. Text cannot pass for it, since < and " are escaped there.
var imageAddress = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<image xlink:href="([^"]*)"`) })

// embedImages puts the pictures of image marks into an SVG. The server does not serve their files, a browser loads nothing
// for an SVG in an img element, and a spec must not send its readers to a host that is off the list.
func (s *Server) embedImages(ctx context.Context, a *answer, folder string) error {
	if !bytes.Contains(a.body, []byte("<image")) {
		return nil
	}
	warned := hasCode(a.warnings, diag.RenderImage) // by the renderer, if it needed their sizes
	out, embedded, done := &cappedBuffer{limits: s.cfg.Limits}, map[string]string{}, 0
	for _, match := range imageAddress().FindAllSubmatchIndex(a.body, -1) {
		address := html.UnescapeString(string(a.body[match[2]:match[3]]))
		if strings.HasPrefix(strings.ToLower(address), "data:") {
			continue
		}
		if _, seen := embedded[address]; !seen {
			var err error
			if embedded[address], err = s.dataURL(ctx, address, folder); ctx.Err() != nil {
				return ctx.Err()
			} else if err != nil && !warned {
				a.warnings = append(a.warnings, diag.Warnf(diag.RenderImage, "", "the image %.80q cannot be loaded: %s",
					redact.URL(address), diag.From(err, diag.RenderImage, "")[0].Message))
			}
		}
		if _, err := fmt.Fprintf(out, "%s%s", a.body[done:match[2]], embedded[address]); err != nil {
			return err
		}
		done = match[3]
	}
	_, err := out.Write(a.body[done:])
	a.body = out.bytes.Bytes()
	return err
}

// dataURL returns a picture that a spec may read, as a URL.
func (s *Server) dataURL(ctx context.Context, address, folder string) (string, error) {
	scheme, _, isURL := strings.Cut(address, "://")
	if !isURL {
		if scheme = ""; !path.IsAbs(address) {
			address = path.Join(folder, address)
		}
	}
	store := s.stores[strings.ToLower(scheme)]
	if store == nil {
		return "", fmt.Errorf("this server does not read %s://", scheme)
	}
	file, err := store.Open(ctx, address)
	if err != nil {
		return "", err
	}
	defer file.Close() //nolint:errcheck // it was only read
	if err := s.cfg.Limits.Check(limits.Spec, float64(file.Info().Size), "", "the image"); err != nil {
		return "", err
	}
	data, err := io.ReadAll(io.NewSectionReader(file, 0, file.Info().Size))
	if err != nil {
		return "", err
	}
	kind := http.DetectContentType(data)
	if strings.HasPrefix(kind, "text/") && strings.EqualFold(path.Ext(redact.URL(address)), ".svg") {
		kind = contentTypes["svg"] // which can run nothing, as an image
	}
	if !strings.HasPrefix(kind, "image/") {
		return "", errors.New("it is not a picture")
	}
	return "data:" + kind + ";base64," + base64.StdEncoding.EncodeToString(data), nil
}
