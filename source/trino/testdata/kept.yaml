data: {table: sales}
transform:
  - {calculate: upper(datum.item), as: label}
  - {aggregate: [{op: sum, field: amount, as: total}], groupby: [label]}
  - {window: [{op: rank, as: place}], sort: [{field: total, order: descending}]}
  - filter: datum.place <= 10
mark: bar
encoding:
  x: {field: label}
  y: {field: total, type: quantitative}
