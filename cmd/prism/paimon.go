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
	warehouse := strings.TrimPrefix(p.where, paimonPrefix)
	store := stores()[schemeOf(warehouse)]
	if store == nil || store == webStore() { // which cannot list a folder
		return nil, badPlace("a Paimon warehouse cannot be read at %s", redact.URL(warehouse)).WithHint("give paimon+FOLDER or paimon+s3://BUCKET/PREFIX")
	}
	return paimon.NewCatalog(paimon.Config{Store: store, Warehouse: warehouse, Limits: p.limits})
}
