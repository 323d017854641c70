description: A colour scale with no values keeps its legend, which Vega labels NaN.
data:
  values: [{site: east, depth: 2}]
mark: rect
encoding:
  x: {field: site}
  color: {field: depth, aggregate: stdev}
