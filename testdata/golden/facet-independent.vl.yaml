data: {url: data/orders.csv}
transform: [{filter: datum.units > 25}]
facet: {field: rating, type: ordinal}
columns: 3
resolve: {scale: {x: independent}}
spec:
  height: 60
  mark: bar
  encoding:
    x: {field: product}
    y: {field: units, aggregate: mean}
