description: An opacity scale with no values leaves the symbols of a shared legend opaque.
data:
  values: [{depth: 2}]
layer:
  - mark: rect
    encoding:
      opacity: {field: depth, aggregate: stdev}
  - mark: square
    encoding:
      color: {field: depth, type: quantitative}
