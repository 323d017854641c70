description: A padded domain with no values runs from zero to its domainMax.
data:
  values: [{depth: null}]
width: 160
mark: point
encoding:
  x: {field: depth, type: quantitative, scale: {domainMax: 500, padding: 10}}
