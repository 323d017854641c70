data: {url: data/orders.csv}
mark: {type: bar, tooltip: true}
encoding:
  x: {field: price, bin: true}
  y: {aggregate: count}
