package main

import (
	"os"

	"github.com/prism/prism/catalog"
	"github.com/prism/prism/catalog/bucket"
	"github.com/prism/prism/catalog/kv/nats"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/redact"
	"github.com/prism/prism/source"
)

func openFolder(p place) (source.Catalog, error) { return openNative(p, catalog.Folder(p.where)) }

func openNATS(p place) (source.Catalog, error) {
	if p.store == "" {
		return nil, badPlace("the catalog %s has no place for its files", redact.URL(p.where)).WithHint("name a folder or s3://BUCKET with --store or PRISM_STORE")
	}
	keys, err := nats.New(nats.Config{URL: p.where, Getenv: os.Getenv})
	if err != nil {
		return nil, diag.From(err, diag.RenderBadOption, "")
	}
	return openNative(p, catalog.Config{Keys: keys})
}

// openNative returns Prism's own catalog, given where its keys are.
func openNative(p place, cfg catalog.Config) (_ source.Catalog, err error) {
	if p.store != "" {
		if cfg.Files, err = openBucket(p.store); err != nil {
			return nil, diag.From(err, diag.RenderBadOption, "")
		}
	}
	cfg.Cluster, cfg.Limits, cfg.Waiting = p.cluster, p.limits, p.waiting
	return catalog.New(cfg), nil
}

func openBucket(where string) (bucket.Store, error) {
	switch schemeOf(where) {
	case "":
		return bucket.Dir(where), nil
	case "s3":
		return s3Store().Bucket(where)
	default:
		return nil, badPlace("%s is not a kind of store that Prism can write to", redact.URL(where)).WithHint("give a folder or s3://BUCKET/PREFIX")
	}
}
