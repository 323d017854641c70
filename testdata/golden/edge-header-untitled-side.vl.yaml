description: A column header with no title still moves the title of the rows to its side.
data:
  values: [{year: 2020, site: east, depth: 1}, {year: 2021, site: west, depth: 8}]
width: 60
mark: tick
encoding:
  row: {field: year}
  column: {field: site, header: {title: null, titleOrient: right}}
  x: {field: depth, type: quantitative}
