description: "`join` brings in each order's store from a second file."
title: Takings by store
data: {url: data/orders.csv}
transform:
  - join: inner
    from: {data: {url: data/stores.csv}, fields: [name, chain]}
    on: {store: id}
mark: bar
width: 340
height: {step: 26}
encoding:
  y: {field: name, sort: -x, title: null}
  x: {field: amount, aggregate: sum, title: null, axis: {format: $d}}
  color: {field: chain, title: null}
