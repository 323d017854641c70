data: {url: data/orders.csv}
mark:
  type: area
  line: {color: teal}
  color: {gradient: linear, x1: 1, y1: 1, x2: 1, y2: 0, stops: [{offset: 0, color: white}, {offset: 1, color: teal}]}
encoding:
  x: {field: day, type: temporal}
  y: {field: price, type: quantitative}
