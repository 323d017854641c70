description: Quartiles, whiskers and outliers.
title: Response time by service
data: {url: data/requests.csv}
mark: {type: boxplot, size: 22, ticks: {size: 10}}
width: 400
height: {step: 44}
encoding:
  x: {field: ms, type: quantitative, title: Milliseconds}
  y: {field: service, title: null}
  color: {field: service, legend: null, scale: {scheme: dark2}}
