package main

import (
	"strings"

	"github.com/prism/prism/internal/redact"
	"github.com/prism/prism/source"
	"github.com/prism/prism/source/paimon"
)

// paimonPrefix comes before the folder or URL of a warehouse.
const paimonPrefix = "paimon+"

func openPaimon(p place) (source.Catalog, error) {
	switch warehouse := strings.TrimPrefix(p.where, paimonPrefix); schemeOf(warehouse) {
	case "":
		return paimon.NewCatalog(source.Dir("."), warehouse, p.limits), nil
	case "s3", "s3a":
		return paimon.NewCatalog(s3Store(), warehouse, p.limits), nil
	default:
		return nil, badPlace("a Paimon warehouse cannot be read at %s", redact.URL(warehouse)).WithHint("give paimon+FOLDER or paimon+s3://BUCKET/PREFIX")
	}
}
