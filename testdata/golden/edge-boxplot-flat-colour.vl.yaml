description: A box of no height takes its colour from config.boxplot.box, and not from config.mark.
data:
  values: [{site: east, depth: 2}, {site: west, depth: 1}, {site: west, depth: 4}]
config: {mark: {color: teal}, boxplot: {box: {color: orange}}}
height: 80
mark: boxplot
encoding:
  x: {field: site}
  y: {field: depth, type: quantitative}
