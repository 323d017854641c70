description: Means, with one standard deviation each way.
title: Body mass
data: {url: data/birds.csv}
width: 360
height: {step: 36}
encoding:
  y: {field: species, title: null}
  x: {field: mass, type: quantitative, title: Grams, scale: {zero: false}}
layer:
  - mark: {type: errorbar, extent: stdev, ticks: {size: 10}}
  - mark: {type: circle, size: 90, opacity: 1, color: "#d1605e"}
    encoding: {x: {field: mass, aggregate: mean}}
