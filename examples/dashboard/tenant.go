package main

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"embed"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/http"
)

// tenant is a shop that uses the service.
type tenant struct {
	name             string
	keyDigest        string // the SHA-256 of its API key, in hex
	timezone, locale string
	target           float64 // revenue a day, in the locale's currency
	premium          bool    // it may see the chart of hours
	orders           orderBook
}

type tenants []*tenant

//go:embed data/*.json
var orderFiles embed.FS

// demoTenants returns two made-up shops with some orders. Their keys are in README.md.
func demoTenants() (tenants, error) {
	all := tenants{
		{
			name: "harbor", keyDigest: "5d36ce4ca2e2470c2b2af6b4b344f099d6976ed0913a5d1beff6dbdd69dd257b",
			timezone: "America/New_York", locale: "en-US", target: 400, premium: true,
		},
		{
			name: "linde", keyDigest: "264a988cc1e95f510e87e5f32616894a7a729d63670e402e781c8931d939d078",
			timezone: "Europe/Berlin", locale: "de-DE", target: 1200,
		},
	}
	for _, t := range all {
		var orders []order
		text, err := orderFiles.ReadFile("data/" + t.name + ".json")
		if err == nil {
			err = json.Unmarshal(text, &orders)
		}
		if err == nil {
			err = t.orders.add(orders...)
		}
		if err != nil {
			return nil, fmt.Errorf("the orders of %s: %w", t.name, err)
		}
	}
	return all, nil
}

type tenantKey struct{}

// signedIn passes on the requests that have a tenant's name and key. Basic authentication lets a browser ask for them.
func (all tenants) signedIn(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name, key, _ := r.BasicAuth()
		digest := sha256.Sum256([]byte(key))
		for _, t := range all {
			if t.name == name && subtle.ConstantTimeCompare(hex.AppendEncode(nil, digest[:]), []byte(t.keyDigest)) == 1 {
				next.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), tenantKey{}, t)))
				return
			}
		}
		w.Header().Set("WWW-Authenticate", `Basic realm="dashboard"`)
		http.Error(w, "sign in with a shop's name and key", http.StatusUnauthorized)
	})
}

func tenantOf(r *http.Request) (*tenant, bool) {
	t, ok := r.Context().Value(tenantKey{}).(*tenant)
	return t, ok
}
