data: {url: data/orders.csv}
encoding:
  theta: {field: units, aggregate: sum, stack: true}
  color: {field: product}
layer:
  - mark: {type: arc, innerRadius: 40, outerRadius: 90, padAngle: 0.02}
  - mark: {type: text, radius: 110}
    encoding: {text: {field: units, aggregate: sum}}
