data: {url: data/orders.csv}
mark: bar
encoding:
  y: {field: product, sort: -x}
  x: {field: units, aggregate: sum}
