data: {table: lineitem}
mark: bar
encoding:
  x: {field: extendedprice, bin: {maxbins: 40}}
  y: {aggregate: count}
