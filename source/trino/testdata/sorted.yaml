data: {table: sales}
mark: bar
encoding:
  row: {field: paid, sort: {field: price, op: mean}}
  x: {field: item, sort: {field: price, op: max}}
  y: {field: amount, aggregate: sum}
