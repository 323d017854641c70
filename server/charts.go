package server

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"path"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/prism/prism/diag"
)

// transferTime is how long a client may take to send a spec, or to take an answer.
const transferTime = time.Minute

func checkFormat(format string) error {
	if contentTypes[format] == "" {
		return badQuery("there is no format %q", format).WithHint("the formats are svg, png, pdf, csv and json")
	}
	return nil
}

// chart answers GET /charts/NAME.FORMAT.
func (s *Server) chart(x *exchange) error {
	file := x.r.PathValue("file")
	format := strings.TrimPrefix(path.Ext(file), ".")
	name := strings.TrimSuffix(file, "."+format)
	if err := checkFormat(format); err != nil {
		return refusal(http.StatusNotFound, err)
	}
	query, err := parseQuery(x.r.URL.RawQuery)
	if err != nil {
		return err
	}
	grant, err := s.grant(x.r, name)
	if err != nil {
		return err
	}
	a, err := s.fulfil(x.r.Context(), order{name: name, format: format, query: query, grant: grant, known: x.hasETag})
	if err != nil {
		return err
	}
	return s.send(x, format, a)
}

func (x *exchange) hasETag(etag string) bool {
	for _, header := range x.r.Header.Values("If-None-Match") {
		for held := range strings.SplitSeq(header, ",") {
			// A proxy that compresses an answer marks its tag as weak.
			if strings.TrimPrefix(strings.TrimSpace(held), "W/") == etag {
				return true
			}
		}
	}
	return false
}

func (s *Server) send(x *exchange, format string, a *answer) error {
	done, err := s.gate.carry(int64(len(a.body)))
	if err != nil {
		return err
	}
	defer done()
	h := x.Header()
	if format == "pdf" { // a browser's viewer is a plug-in, which the policy would block
		h.Del("Content-Security-Policy")
	}
	if a.etag != "" {
		h.Set("ETag", a.etag)
		h.Set("Cache-Control", "private, no-cache")
	}
	if a.unchanged {
		x.WriteHeader(http.StatusNotModified)
		return nil
	}
	h.Set("Content-Type", contentTypes[format])
	h.Set("Content-Length", strconv.Itoa(len(a.body)))
	if len(a.warnings) > 0 {
		h.Set(warningsHeader, headerJSON(a.warnings))
	}
	_ = http.NewResponseController(x).SetWriteDeadline(time.Now().Add(transferTime)) // not every writer has deadlines
	_, _ = x.Write(a.body)                                                           // if the client has gone, there is nobody to tell
	return nil
}

// warningsHeader carries a chart's warnings, as a JSON array.
const warningsHeader = "Prism-Warnings"

// headerJSON writes in ASCII as many warnings as fit the 4 KB that proxies allow for all headers, and counts the rest in a last one.
func headerJSON(warnings diag.List) string {
	const room = 2500
	var out bytes.Buffer
	add := func(d diag.Diagnostic) {
		text, _ := json.Marshal(d) // it has only strings and numbers
		for _, unit := range utf16.Encode([]rune(string(text))) {
			if unit < 0x7f {
				out.WriteByte(byte(unit))
			} else {
				fmt.Fprintf(&out, `\u%04x`, unit)
			}
		}
		out.WriteByte(',')
	}
	for i, d := range warnings {
		before := out.Len()
		if add(d); out.Len() > room {
			out.Truncate(before)
			add(diag.Warnf(d.Code, "", "%d more warnings are too long to send", len(warnings)-i).WithHint("prism render prints them all"))
			break
		}
	}
	return "[" + strings.TrimSuffix(out.String(), ",") + "]"
}
