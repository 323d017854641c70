description: Points, with a fitted line for each group.
title: Wing length and mass
data: {url: data/birds.csv}
width: 360
height: 280
encoding:
  x: {field: wing, type: quantitative, title: Wing (mm), scale: {zero: false}}
  y: {field: mass, type: quantitative, title: Mass (g), scale: {zero: false}}
  color: {field: species, title: null}
layer:
  - mark: point
    encoding: {shape: {field: species, title: null}}
  - transform: [{regression: mass, on: wing, groupby: [species]}]
    mark: line
