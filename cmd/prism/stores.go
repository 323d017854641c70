package main

import (
	"os"
	"strconv"
	"sync"

	"github.com/prism/prism"
	"github.com/prism/prism/source/s3"
	"github.com/prism/prism/source/web"
)

// s3Store serves data URLs and catalogs alike, so that a run signs in once.
var s3Store = sync.OnceValue(func() *s3.Store { return s3.New(s3Config()) })

func s3Config() s3.Config {
	instance, _ := strconv.ParseBool(os.Getenv("PRISM_S3_INSTANCE_METADATA"))
	return s3.Config{Getenv: os.Getenv, InstanceMetadata: instance}
}

// networkStores returns the options that --offline leaves out.
func networkStores() []prism.EngineOption {
	http := web.New(web.Config{})
	return []prism.EngineOption{
		prism.WithStore("http", http), prism.WithStore("https", http),
		prism.WithStore("s3", s3Store()), prism.WithStore("s3a", s3Store()),
	}
}
