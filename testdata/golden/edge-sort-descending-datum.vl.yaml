description: A datum comes last in a domain that is sorted descending.
data:
  values: [{site: east, depth: 1}, {site: north, depth: 3}]
width: 120
layer:
  - mark: point
    encoding:
      x: {field: depth, type: quantitative}
      color: {field: site, sort: descending}
  - mark: rule
    encoding:
      x: {datum: 2}
      color: {datum: target}
