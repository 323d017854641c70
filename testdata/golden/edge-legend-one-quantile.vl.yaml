description: Quantiles that tie are labelled once, and the legend of one value keeps its length.
data:
  values: [{site: east, depth: 3}]
mark: rect
encoding:
  x: {field: site}
  color: {field: depth, type: quantitative, scale: {type: quantile}}
