data: {url: data/orders.csv}
encoding:
  x: {field: day, timeUnit: month}
layer:
  - mark: {type: bar, opacity: 0.4}
    encoding: {y: {aggregate: count}}
  - mark: {type: line, color: darkorange}
    encoding: {y: {field: price, aggregate: mean, axis: {format: $.0f}}}
resolve: {scale: {y: independent}}
