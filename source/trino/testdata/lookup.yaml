data: {table: sales}
transform:
  - {lookup: store, from: {data: {table: stores}, key: id, fields: [chain]}}
mark: bar
encoding:
  x: {field: amount, bin: {extent: [0, 100], step: 10}}
  y: {aggregate: count}
  color: {field: chain}
