package main

import (
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/prism/prism/table"
)

// order is one sale. Its tags name the columns that the specs read.
type order struct {
	At      time.Time `json:"at"`
	Product string    `json:"product"`
	Channel string    `json:"channel"`
	Cents   int64     `json:"cents"`
	// Note may be about a customer, so no chart gets it.
	Note string `json:"note" prism:"-"`
}

func (o order) check() error {
	switch {
	case o.At.IsZero():
		return errors.New(`"at" is missing`)
	case o.Product == "":
		return errors.New(`"product" is missing`)
	case o.Channel != "shop" && o.Channel != "web":
		return errors.New(`"channel" must be "shop" or "web"`)
	case o.Cents <= 0:
		return errors.New(`"cents" must be above zero`)
	}
	return nil
}

// orderBook holds one tenant's orders in memory.
type orderBook struct {
	mu     sync.Mutex
	orders []order
	// rows is made on a write and not on a read. A table never changes, so
	// renders share it with no lock, and it is hashed once for all their ETags.
	rows *table.Table
}

// add takes all of the orders or none.
func (b *orderBook) add(orders ...order) error {
	for _, o := range orders {
		if err := o.check(); err != nil {
			return err
		}
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	all := slices.Concat(b.orders, orders)
	rows, err := table.FromStructs(all)
	if err != nil {
		return err
	}
	b.orders, b.rows = all, rows
	return nil
}

func (b *orderBook) snapshot() *table.Table {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.rows
}
