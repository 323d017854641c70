description: One layer that turns an axis off removes the axis that the layers share.
data:
  values: [{depth: 4}]
height: 60
layer:
  - mark: bar
    encoding:
      y: {field: depth, type: quantitative, axis: {title: Depth}}
  - mark: point
    encoding:
      y: {field: depth, type: quantitative, axis: null}
