package main

import (
	"maps"
	"os"
	"strings"

	"github.com/prism/prism/source"
	"github.com/prism/prism/source/iceberg"
)

// openIceberg returns a REST catalog, with its secrets from the environment.
func openIceberg(p place) (source.Catalog, error) {
	config, err := iceberg.ParseURL(p.where)
	if err != nil {
		return nil, err
	}
	config.Token, config.ClientSecret = os.Getenv("PRISM_ICEBERG_TOKEN"), os.Getenv("PRISM_ICEBERG_CREDENTIAL")
	if id, secret, ok := strings.Cut(config.ClientSecret, ":"); ok {
		config.ClientID, config.ClientSecret = id, secret
	}
	config.S3, config.Limits, config.Stores = s3Config(), p.limits, stores()
	// The catalog makes its own store for S3, with the credentials that the server may hand out.
	maps.DeleteFunc(config.Stores, func(_ string, store source.Store) bool { return store == s3Store() })
	return iceberg.NewCatalog(config)
}
