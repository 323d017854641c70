data: {table: sales}
mark: bar
encoding:
  x: {field: item}
  y: {field: amount, aggregate: median}
