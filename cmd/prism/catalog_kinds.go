package main

import (
	"io/fs"
	"strings"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/redact"
	"github.com/prism/prism/source"
)

// catalogKind is one thing that --catalog can name.
type catalogKind struct {
	// prefixes, which are separated by spaces, tell it from the other kinds. Form is how help shows it.
	prefixes, form string
	// open must not touch the network or the disk.
	open func(place) (source.Catalog, error)
}

// catalogKinds lists all but a folder, which is a place with none of these prefixes.
func catalogKinds() []catalogKind {
	return []catalogKind{
		{"nats:// tls://", "nats://HOST:PORT/BUCKET", openNATS},
		{"iceberg+ thrift:// hive://", "iceberg+https://HOST/PATH", openIceberg}, // which refuses Hive by name
		{paimonPrefix, "paimon+WAREHOUSE", openPaimon},
		{"trino:// trino+https://", "trino://USER@HOST:PORT/CATALOG/SCHEMA", openTrino},
	}
}

func catalogForms() string {
	return "a folder, " + either(mapped(catalogKinds(), func(k catalogKind) string { return k.form }))
}

func (p place) open() (source.Catalog, error) {
	if p.offline && (schemeOf(p.where) != "" || schemeOf(p.store) != "") {
		return nil, diag.Errorf(diag.SourceDenied, "", "the catalog %s needs the network", redact.URL(p.where)).WithHint("leave out --offline").WithCause(fs.ErrPermission)
	}
	for _, kind := range catalogKinds() {
		for prefix := range strings.FieldsSeq(kind.prefixes) {
			if strings.HasPrefix(p.where, prefix) || schemeOf(p.where)+"://" == prefix {
				return kind.open(p)
			}
		}
	}
	if schemeOf(p.where) != "" {
		return nil, badPlace("%s is not a kind of catalog that Prism knows", redact.URL(p.where)).WithHint("give %s", catalogForms())
	}
	return openFolder(p)
}

func badPlace(format string, args ...any) diag.Diagnostic {
	return diag.Errorf(diag.RenderBadOption, "", format, args...)
}
