data: {url: data/orders.csv}
mark: point
encoding:
  x: {field: units, type: quantitative}
  y: {field: price, type: quantitative, scale: {type: log}}
  size: {field: rating, type: quantitative}
  shape: {field: region}
  color: {field: region}
