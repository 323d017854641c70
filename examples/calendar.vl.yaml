description: "`isoweek` starts weeks on Monday."
title: Daily high, by ISO week
data: {url: data/weather.csv}
transform:
  - filter: {field: date, lt: {year: 2025, month: dec, date: 29}}
mark: {type: rect, stroke: white, cornerRadius: 2}
width: {step: 11}
height: {step: 13}
encoding:
  x: {field: date, timeUnit: isoweek, type: ordinal, title: null, axis: {labelAngle: 0, labelOverlap: true, labelSeparation: 8}}
  y: {field: date, timeUnit: day, type: ordinal, title: null, sort: [mon, tue, wed, thu, fri, sat, sun]}
  color: {field: high, type: quantitative, title: °C, scale: {scheme: redyellowblue, reverse: true}}
config: {view: {stroke: null}, axis: {domain: false, ticks: false, labelPadding: 4}}
