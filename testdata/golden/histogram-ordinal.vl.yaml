data: {url: data/orders.csv}
mark: bar
encoding:
  x: {field: units, bin: {step: 10}, type: ordinal}
  y: {aggregate: count}
