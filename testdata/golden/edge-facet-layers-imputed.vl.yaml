description: Layers fork a facet's flow, so each panel imputes only its own months and centres only its own stacks.
data:
  values:
    - {site: east, crop: oats, month: 1, tonnes: 2}
    - {site: east, crop: rye, month: 2, tonnes: 3}
    - {site: east, crop: oats, month: 3, tonnes: 1}
    - {site: west, crop: oats, month: 3, tonnes: 9}
    - {site: west, crop: rye, month: 4, tonnes: 6}
    - {site: west, crop: oats, month: 5, tonnes: 4}
width: 120
height: 80
mark: {type: area, line: true}
encoding:
  column: {field: site}
  x: {field: month, type: quantitative}
  y: {field: tonnes, type: quantitative, stack: center}
  color: {field: crop}
