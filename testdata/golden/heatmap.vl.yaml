data: {url: data/orders.csv}
mark: rect
encoding:
  x: {field: day, timeUnit: month, type: ordinal}
  y: {field: region}
  color: {field: units, aggregate: sum}
