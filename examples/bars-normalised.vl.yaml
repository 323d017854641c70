description: A time unit and a stack that adds up to 100%.
title: Share of days
data: {url: data/weather.csv}
mark: bar
width: 400
height: 200
encoding:
  x: {field: date, timeUnit: month, type: ordinal, title: null}
  y: {aggregate: count, stack: normalize, title: null}
  color:
    field: sky
    title: null
    scale: {domain: [sun, cloud, rain, snow], range: ["#f2c14e", "#c4c9d0", "#4a86b8", "#a9d8ea"]}
