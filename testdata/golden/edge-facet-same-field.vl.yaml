description: With one field as both row and column, the panels make one row.
data:
  values: [{site: east, depth: 2}, {site: west, depth: 9}]
width: 60
height: 40
mark: point
encoding:
  row: {field: site}
  column: {field: site}
  x: {field: depth, type: quantitative}
