data: {url: data/orders.csv}
transform:
  - aggregate: [{op: sum, field: units, as: sold}]
    groupby: [region]
  - lookup: region
    from: {data: {url: data/regions.csv}, key: name, fields: [target]}
encoding:
  y: {field: region}
layer:
  - mark: bar
    encoding: {x: {field: sold, type: quantitative}}
  - mark: {type: tick, color: black}
    encoding: {x: {field: target, type: quantitative}}
