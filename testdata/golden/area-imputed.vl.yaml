data: {url: data/orders.csv}
mark: area
encoding:
  x: {field: day, timeUnit: yearmonth}
  y: {field: units, aggregate: sum, stack: center}
  color: {field: product}
