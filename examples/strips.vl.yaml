description: A tick for each row.
title: Beak length
data: {url: data/birds.csv}
mark: {type: tick, thickness: 2}
width: 400
height: {step: 34}
encoding:
  x: {field: beak, type: quantitative, title: Millimetres, scale: {zero: false}}
  y: {field: species, title: null}
  color: {field: species, legend: null}
