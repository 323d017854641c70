data: {url: data/orders.csv}
title: {text: Orders, subtitle: Made-up data}
vconcat:
  - repeat: {column: [units, price]}
    spec:
      width: 140
      height: 60
      mark: bar
      encoding:
        x: {field: {repeat: column}, bin: true}
        y: {aggregate: count}
  - mark: boxplot
    encoding:
      x: {field: price, type: quantitative}
      y: {field: region}
