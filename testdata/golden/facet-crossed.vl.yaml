data: {url: data/orders.csv}
transform: [{filter: "datum.region != 'West' || datum.product != 'Vase'"}]
width: 70
height: 50
mark: circle
encoding:
  row: {field: region}
  column: {field: product, sort: {field: units, op: sum, order: descending}}
  x: {field: units, type: quantitative}
  y: {field: price, type: quantitative}
