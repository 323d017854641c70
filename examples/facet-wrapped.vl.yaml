description: A wrapped facet, with German month names and numbers from `config.locale`.
title: Tagestemperaturen
data: {url: data/weather.csv}
mark: {type: area, color: "#e08e1b", opacity: 0.8, interpolate: monotone}
width: 110
height: 70
encoding:
  facet: {field: date, timeUnit: month, columns: 4, title: null, header: {format: "%B"}}
  x: {field: date, timeUnit: date, title: null, axis: {format: "%-d.", grid: false}}
  y: {field: low, type: quantitative, title: °C, axis: {format: .1f}}
  y2: {field: high}
config: {locale: de-DE}
