data: {url: data/orders.csv}
mark: bar
encoding:
  x: {field: day, timeUnit: yearmonth, bandPosition: 0}
  y: {field: units, aggregate: sum, stack: normalize}
  color: {field: product}
