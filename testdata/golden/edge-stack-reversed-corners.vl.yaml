description: On a reversed scale, a stack that ends in an empty bar has its round corners.
data:
  values: [{site: east, depth: 2}, {site: east, depth: 0}, {site: west, depth: 4}]
width: 120
mark: {type: bar, cornerRadiusEnd: 8, stroke: firebrick}
encoding:
  x: {field: depth, type: quantitative, scale: {reverse: true}}
  y: {field: site}
