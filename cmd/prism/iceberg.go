package main

import (
	"os"
	"strings"

	"github.com/prism/prism/source"
	"github.com/prism/prism/source/iceberg"
	"github.com/prism/prism/source/web"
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
	http := web.New(web.Config{})
	config.S3, config.Limits = s3Config(), p.limits
	config.Stores = map[string]source.Store{"": source.Dir("."), "http": http, "https": http}
	return iceberg.NewCatalog(config)
}
