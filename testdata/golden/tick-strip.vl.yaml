data: {url: data/orders.csv}
mark: tick
encoding:
  x: {field: price, type: quantitative}
  y: {field: product}
