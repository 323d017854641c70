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
		return paimon.NewCatalog(paimon.Config{Store: source.Dir("."), Warehouse: warehouse, Limits: p.limits})
	case "s3", "s3a":
		return paimon.NewCatalog(paimon.Config{Store: s3Store(), Warehouse: warehouse, Limits: p.limits})
	default:
		return nil, badPlace("a Paimon warehouse cannot be read at %s", redact.URL(warehouse)).WithHint("give paimon+FOLDER or paimon+s3://BUCKET/PREFIX")
	}
}
