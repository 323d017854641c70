description: Of two channels that summarise one field, only the last decides whether a row is invalid.
data:
  values: [{site: east, depth: 2}, {site: east, depth: 5}, {site: west, depth: 9}]
width: 120
height: 80
mark: point
encoding:
  x: {field: depth, aggregate: stdev}
  y: {field: depth, aggregate: mean}
  color: {field: site}
