data: {table: lineitem}
mark: line
encoding:
  x: {field: shipdate, timeUnit: yearmonth}
  y: {field: extendedprice, aggregate: sum}
  color: {field: shipmode}
