description: The offset of binned bars turns with a reversed scale.
data:
  values: [{depth: 1}, {depth: 3}, {depth: 4}, {depth: 8}]
width: 160
height: 60
mark: {type: bar, xOffset: 6}
encoding:
  x: {field: depth, bin: {step: 5}, scale: {reverse: true}}
  y: {aggregate: count}
