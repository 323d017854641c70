package main

import (
	"os"
	"strconv"
	"strings"
	"sync"

	"github.com/prism/prism/source"
	"github.com/prism/prism/source/arrow"
	"github.com/prism/prism/source/iceberg"
	"github.com/prism/prism/source/paimon"
	"github.com/prism/prism/source/s3"
	"github.com/prism/prism/source/web"
	"github.com/prism/prism/source/xlsx"
)

// formats lists the kinds of file that the command reads, besides those that every engine does.
func formats() []source.Format {
	return []source.Format{
		arrow.Format(),
		xlsx.Format(),
		iceberg.Format(),
		paimon.Format(),
	}
}

// stores lists where the command reads, by the scheme of a URL. All but "" need the network.
func stores() map[string]source.Store {
	return map[string]source.Store{
		"":      source.Dir("."),
		"http":  webStore(),
		"https": webStore(),
		"s3":    s3Store(),
		"s3a":   s3Store(),
	}
}

// Data URLs and catalogs share these, so that a run connects and signs in once.
var (
	webStore = sync.OnceValue(func() *web.Store { return web.New(web.Config{}) })
	s3Store  = sync.OnceValue(func() *s3.Store { return s3.New(s3Config()) })
)

func s3Config() s3.Config {
	instance, _ := strconv.ParseBool(os.Getenv("PRISM_S3_INSTANCE_METADATA"))
	return s3.Config{Getenv: os.Getenv, InstanceMetadata: instance}
}

// schemeOf returns "" for a path.
func schemeOf(where string) string {
	if scheme, _, ok := strings.Cut(where, "://"); ok {
		return strings.ToLower(scheme)
	}
	return ""
}
