data: {table: lineitem}
transform:
  - join: inner
    from: {data: {table: orders}, fields: [orderdate, orderpriority]}
    on: {orderkey: orderkey}
  - {calculate: datum.extendedprice * (1 - datum.discount), as: revenue}
mark: bar
encoding:
  column: {field: orderpriority}
  x: {field: orderdate, timeUnit: year, type: ordinal}
  y: {field: revenue, aggregate: sum}
  color: {field: returnflag}
