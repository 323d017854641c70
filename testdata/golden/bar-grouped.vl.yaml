data: {url: data/orders.csv}
mark: bar
encoding:
  x: {field: product, sort: [Vase, Lamp]}
  xOffset: {field: region}
  y: {field: price, aggregate: median}
  color: {field: region}
