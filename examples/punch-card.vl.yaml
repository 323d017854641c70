description: Circles sized by an aggregate, on two time units.
title: Rain by month and weekday
data: {url: data/weather.csv}
mark: {type: circle, color: "#35618f"}
width: {step: 30}
height: {step: 28}
encoding:
  x: {field: date, timeUnit: month, type: ordinal, title: null}
  y: {field: date, timeUnit: day, type: ordinal, title: null}
  size: {field: rain, aggregate: sum, title: mm}
