description: A monotone line is smoothed along x even when it runs down the plot.
data:
  values: [{site: east, depth: 1}, {site: north, depth: 8}, {site: south, depth: 3}, {site: west, depth: 4}]
width: 120
mark: {type: line, interpolate: monotone, point: true}
encoding:
  x: {field: depth, type: quantitative}
  y: {field: site}
