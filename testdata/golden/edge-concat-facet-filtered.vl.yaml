description: A panel whose rows are all filtered out is not drawn, though another view reads the same data.
data:
  values: [{site: east, depth: 2}, {site: east, depth: 5}, {site: west, depth: 9}]
vconcat:
  - width: 120
    mark: tick
    encoding:
      x: {field: depth, type: quantitative}
  - facet:
      row: {field: site}
    spec:
      transform: [{filter: datum.depth < 6}]
      width: 120
      mark: point
      encoding:
        x: {field: depth, type: quantitative}
