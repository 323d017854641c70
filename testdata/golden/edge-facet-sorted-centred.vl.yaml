description: A sort that reads the rows before the stack forks a facet's flow, so each panel centres its own stacks.
data:
  values:
    - {site: east, crop: oats, tonnes: 2}
    - {site: east, crop: rye, tonnes: 3}
    - {site: west, crop: oats, tonnes: 9}
    - {site: west, crop: rye, tonnes: 4}
height: 80
mark: bar
encoding:
  column: {field: site}
  x: {field: crop, sort: -y}
  y: {field: tonnes, type: quantitative, stack: center}
