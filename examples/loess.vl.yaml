description: A local regression on a log scale, in the `quartz` theme.
usermeta: {embedOptions: {theme: quartz}}
title: Response time through the day
data: {url: data/requests.csv}
width: 380
height: 240
encoding:
  x: {field: hour, type: quantitative, title: Hour}
  y: {field: ms, type: quantitative, title: Milliseconds, scale: {type: log, domain: [20, 1000]}}
  color: {field: service, title: null, scale: {scheme: set1}}
layer:
  - mark: {type: square, size: 16, opacity: 0.4}
  - transform: [{loess: ms, on: hour, groupby: [service], bandwidth: 0.5}]
    mark: {type: line, interpolate: monotone}
