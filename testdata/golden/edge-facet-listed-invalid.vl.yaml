description: A panel whose only row is invalid is not drawn, even if the facet's sort lists it.
data:
  values: [{site: east, depth: 2}, {site: east, depth: 5}, {site: west, depth: 9}]
width: 120
mark: bar
encoding:
  row: {field: site, sort: [west, east]}
  x: {field: depth, aggregate: stdev}
