description: A descending sort orders another layer's unsorted values by the least of its own field.
data:
  values: [{zone: a, site: south, depth: 1}, {zone: b, site: west, depth: 2}, {zone: b, site: north, depth: 5}]
width: 120
encoding:
  x: {field: depth, type: quantitative}
layer:
  - mark: tick
    encoding:
      color: {field: zone, sort: descending}
  - mark: point
    encoding:
      color: {field: site, sort: null}
