description: The centred title of a legend with no entries takes no room.
data:
  values: [{site: east, depth: null}]
width: 80
padding: 12
mark: point
encoding:
  x: {field: depth, type: quantitative}
  color: {field: site, legend: {titleAnchor: middle}}
