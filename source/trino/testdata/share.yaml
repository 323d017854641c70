data: {table: sales}
transform:
  - {joinaggregate: [{op: mean, field: amount, as: usual}], groupby: [store]}
  - filter: datum.amount > 2 * datum.usual
mark: bar
encoding:
  x: {field: store}
  y: {aggregate: count}
