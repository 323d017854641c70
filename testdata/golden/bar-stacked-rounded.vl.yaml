data: {url: data/orders.csv}
mark: {type: bar, cornerRadiusEnd: 5}
encoding:
  x: {field: day, timeUnit: quarter, type: ordinal}
  y: {aggregate: count}
  color: {field: region, scale: {domain: [West, North, South]}}
