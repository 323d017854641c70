description: Image marks, one for each item that `flatten` makes.
title: Trees planted, in hundreds
data:
  values: [{park: Hill Park, trees: 9}, {park: The Common, trees: 6}, {park: Canal Walk, trees: 4}]
transform:
  - {calculate: "sequence(datum.trees)", as: tree}
  - flatten: [tree]
mark:
  type: image
  width: 30
  height: 30
  url: "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 10 10'%3E%3Cpath d='M4 7h2v3H4z' fill='sienna'/%3E%3Cpath d='M5 0l4 8H1z' fill='seagreen'/%3E%3C/svg%3E"
width: {step: 34}
height: {step: 40}
encoding:
  x: {field: tree, type: ordinal, axis: null}
  y: {field: park, sort: null, title: null, axis: {domain: false, ticks: false}}
config: {view: {stroke: null}}
