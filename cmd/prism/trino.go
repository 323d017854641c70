package main

import (
	"crypto/tls"
	"crypto/x509"
	"net/http"
	"os"
	"strings"

	"github.com/prism/prism/source"
	"github.com/prism/prism/source/trino"
)

// openTrino returns a cluster's tables, with its secrets from the environment. Any of those turns TLS on.
func openTrino(p place) (source.Catalog, error) {
	config, err := trino.ParseURL(p.where)
	if err != nil {
		return nil, err
	}
	config.Password, config.Token = os.Getenv("PRISM_TRINO_PASSWORD"), os.Getenv("PRISM_TRINO_TOKEN")
	if file := os.Getenv("PRISM_TRINO_CA"); file != "" {
		pem, err := os.ReadFile(file)
		roots := x509.NewCertPool()
		if err != nil || !roots.AppendCertsFromPEM(pem) {
			return nil, badPlace("PRISM_TRINO_CA names %s, from which no certificate can be read", file).WithHint("give a PEM file").WithCause(err)
		}
		transport := http.DefaultTransport.(*http.Transport).Clone()
		transport.TLSClientConfig = &tls.Config{RootCAs: roots}
		config.Transport = transport
	}
	if config.Password != "" || config.Token != "" || config.Transport != nil {
		config.URL = strings.Replace(config.URL, "http://", "https://", 1)
	}
	return trino.NewCatalog(config)
}
