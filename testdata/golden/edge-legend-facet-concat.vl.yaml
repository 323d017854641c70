description: A gradient is at its shortest when its view has bands and is in a concatenation inside a facet.
data:
  values: [{year: 2020, site: east, depth: 1}, {year: 2021, site: west, depth: 8}]
facet:
  row: {field: year}
spec:
  hconcat:
    - mark: rect
      encoding:
        y: {field: site}
        color: {field: depth, type: quantitative}
