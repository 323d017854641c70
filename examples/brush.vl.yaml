description: A selection, at its initial value, colours one view and filters another.
data: {url: data/birds.csv}
vconcat:
  - params: [{name: brush, select: interval, value: {x: [72, 86], y: [18, 29]}}]
    mark: circle
    width: 360
    height: 220
    encoding:
      x: {field: wing, type: quantitative, title: Wing (mm), scale: {zero: false}}
      y: {field: mass, type: quantitative, title: Mass (g), scale: {zero: false}}
      color: {condition: {param: brush, field: species, title: null}, value: lightgray}
  - transform: [{filter: {param: brush}}]
    mark: bar
    width: 360
    encoding:
      x: {aggregate: count, title: Birds selected}
      y: {field: species, title: null}
      color: {field: species}
