data: {url: data/orders.csv}
mark: {type: circle, clip: true, size: 200}
encoding:
  x: {field: units, type: quantitative, scale: {domain: [10, 30]}}
  y: {field: price, type: quantitative}
  color: {field: price, bin: true}
