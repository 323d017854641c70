# Charts for the check to vary. It sets and removes each property that the schema allows on any object
# written here, so an empty object is an invitation. A chart with no data gets these rows.
data:
  values:
    - {a: 1, b: 28, c: p, g: u, t: "2024-01-15T03:10:20.5", z: 3, l: [1, 2], w: "one b two"}
    - {a: 2, b: 55, c: q, g: u, t: "2024-02-20T09:30:00", z: null, l: [3], w: three}
    - {a: 4, b: 43, c: r, g: u, t: "2024-06-03T12:00:00", z: 5, l: [4], w: four}
    - {a: 3, b: 91, c: p, g: v, t: "2024-09-09T18:45:00", z: 8, l: [5], w: five}
    - {a: 7, b: 12, c: q, g: v, t: "2025-03-01T23:00:00", z: 1, l: [6], w: six}
    - {a: 9, b: 1300, c: q, g: v, t: "2025-03-02T00:00:00", z: 2, l: [7], w: seven}
    - {a: 2, b: 30, c: q, g: u, t: "2024-02-21T00:00:00", z: 2, l: [8], w: eight}

# Values to try before those that a property's type suggests.
tries:
  aggregate: [max]
  argmax: [a]
  argmin: [a]
  as: [[m, n]]
  bin: [binned]
  calculate: ["1"]
  columns: [2]
  config: [{background: red}]
  data: [{values: [{a: 1, b: 2, c: p, g: u, t: "2024-01-01", z: 1}]}]
  datasets: [{rows: [{a: 1, b: 2, c: p, g: u}]}]
  datum: [2]
  density: [a]
  domainRaw: [[0, 99]]
  expr: ["2"]
  extent: [[0, 5], [[0, 0], [40, 40]]]
  field: [a, c]
  fields: [[a]]
  format: [".2f", "%y"]
  formatType: [time, number]
  normalizedNumberFormatType: [isValid]
  numberFormatType: [isValid]
  timeFormatType: [isValid]
  gradient: [linear]
  groupby: [[g]]
  key: [a, {field: w}]
  keyvals: [[x]]
  labelExpr: ["'x'"]
  loess: [z]
  minsteps: [90]
  normalizedNumberFormat: [".3f"]
  numberFormat: [".3f"]
  "on": [z]
  op: [count, min]
  param: [red]
  parse: [{a: date}]
  resolve: [{scale: {x: independent, y: independent, color: independent}}, {scale: {x: shared}}]
  shape: [square]
  symbolType: [cross]
  style: [red]
  symbolLimit: [3]
  test: ["false", "true"]
  timeUnit: [year, milliseconds]
  transform: [[{filter: "datum.a > 2"}]]
  title: [null]
  type: [point]
  url: [other.json]
  usermeta: [{embedOptions: {theme: dark}}]
  values: [[2, 4]]
  views: [[two]]

parts:
  - &a {field: a, type: quantitative}
  - &b {field: b, type: quantitative}
  - &z {field: z, type: quantitative}
  - &c {field: c, type: nominal}
  - &g {field: g, type: nominal}
  - &t {field: t, type: temporal}
  - &month {field: t, timeUnit: yearmonth, type: temporal}
  - &xy {x: *a, y: *b}
  - &dots {mark: point, encoding: *xy}
  - &cg {mark: point, encoding: {x: *c, y: *g}}
  - &small {mark: point, width: 40, height: 30, encoding: {x: {field: a, type: quantitative, axis: {orient: top}}}}
  - &uneven [*dots, *small, *cg, *small]
  - &pick {name: s, select: {type: point, fields: [c]}, value: [{c: p}]}
  - &ring [[0, 0], [0, 20], [20, 20], [0, 0]]
  - &stops [{offset: 0, color: red}, {offset: 1, color: blue}]
  - &world {data: {graticule: true}, mark: geoshape}
  - &pixel "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' width='4' height='2'/%3E"
  - &all {x: *a, y: *b, color: *c, size: *a, opacity: *b, shape: *g, angle: *z, fillOpacity: *z, strokeOpacity: *a, strokeWidth: *b, strokeDash: *g}
  - &other {x: *b, y: *a, color: *g, size: *b, opacity: *a, shape: *c, angle: *a, fillOpacity: *b, strokeOpacity: *z, strokeWidth: *z, strokeDash: *c}
  - &nominal {field: z, type: nominal}

charts:
  # Marks.
  arc: {mark: {type: arc, stroke: red}, config: {arc: {}, style: {arc: {}}}, encoding: {theta: *a, radius: *b, color: *c}}
  arc alone: {mark: {type: arc}, config: {arc: {}}}
  arc ends: {mark: {type: arc}, encoding: {theta: *a, theta2: {field: z}, radius: *b, radius2: {field: a}}}
  arc of times: {mark: arc, encoding: {theta: *month, radius: *c}}
  arc values: {mark: arc, encoding: {theta: {value: 1}, theta2: {value: 2}, radius: {datum: 5}, radius2: {datum: 2}}}
  area: {mark: {type: area}, config: {area: {}, style: {area: {}}}, encoding: {x: *a, y: *z}}
  bar: {mark: {type: bar}, config: {bar: {}, mark: {}, scale: {}, view: {}, style: {bar: {}, mark: {}}}, encoding: {x: *c, y: *b}}
  bar binned: {mark: {type: bar}, config: {bar: {}}, encoding: {x: {field: a, bin: {}}, y: {aggregate: count}}}
  bar continuous: {mark: {type: bar}, config: {bar: {}, scale: {}}, encoding: *xy}
  bar grouped: {mark: bar, config: {scale: {}}, width: {step: 30, for: position}, encoding: {x: *c, y: *b, xOffset: *g}}
  bar of times: {mark: {type: bar}, config: {bar: {}}, encoding: {x: *month, y: *b}}
  bar ranged: {mark: {type: bar, height: {band: 0.5}}, encoding: {x: *a, x2: {field: b}, y: *c}}
  bar stacked:
    mark: bar
    config: {tooltipFormat: {}, customFormatTypes: true}
    encoding: {x: *c, y: {<<: *b, stack: normalize}, color: *g, order: *a}
  bar stacked tips: {mark: {type: bar, tooltip: true}, config: {tooltipFormat: {}, customFormatTypes: true}, encoding: {x: *month, y: {<<: *b, stack: normalize}, color: *a}}
  boxplot: {mark: {type: boxplot}, config: {boxplot: {}}, encoding: {x: *z, y: *b}}
  boxplot outliers: {mark: {type: boxplot}, config: {boxplot: {}}, encoding: {y: *b}}
  circle: {mark: circle, config: {circle: {}, style: {circle: {}}}, encoding: *xy}
  errorband: {mark: {type: errorband, interpolate: cardinal}, config: {errorband: {}}, encoding: *xy}
  errorband config: {mark: errorband, config: {errorband: {interpolate: cardinal}}, encoding: *xy}
  errorbar: {mark: {type: errorbar, ticks: true}, config: {errorbar: {}}, encoding: *xy}
  errorbar config: {mark: errorbar, config: {errorbar: {ticks: true}}, encoding: *xy}
  errors values: {mark: errorbar, encoding: {x: *b, xError: {field: a, aggregate: mean}, y: *c}}
  errors x: {mark: errorbar, encoding: {y: *c, x: *b, xError: {field: a}, xError2: {field: z}, tooltip: {value: x}}}
  errors y: {mark: errorbar, encoding: {x: *c, y: *b, yError: {field: a}, yError2: {field: z}}}
  gradient linear: {mark: {type: bar, color: {gradient: linear, stops: *stops}}, encoding: *xy}
  gradient radial: {mark: {type: bar, color: {gradient: radial, stops: *stops}}, encoding: *xy}
  image: {mark: {type: image, url: *pixel, width: 20, height: 20}, config: {image: {}, style: {image: {}}}, encoding: *xy}
  image config: {mark: image, config: {image: {url: *pixel, width: 20, height: 20}}, encoding: *xy}
  image urls: {mark: {type: image, width: 20, height: 20}, encoding: {<<: *xy, url: {value: *pixel}}}
  line: {mark: {type: line, interpolate: cardinal, strokeDash: [2, 2]}, config: {line: {}, style: {line: {}}}, encoding: {x: *a, y: *z}}
  line details: {mark: line, encoding: {<<: *xy, detail: *g}}
  line details of numbers: {mark: {type: line, tooltip: true}, encoding: {x: *c, y: {aggregate: sum, field: b}, detail: *a}}
  line imputed: {mark: line, encoding: {x: *a, y: {<<: *b, impute: {method: mean, frame: [-1, 1], keyvals: {stop: 12}}}, color: *g}}
  line imputed value: {mark: line, encoding: {x: *a, y: {<<: *b, impute: {value: 1}}, color: *g}}
  line ordered: {mark: line, encoding: {<<: *xy, order: *z}}
  line order value: {mark: line, encoding: {<<: *xy, order: {value: null, condition: {test: "datum.a > 2", value: 1}}}}
  overlay: {mark: {type: area, point: {}, line: {interpolate: cardinal, strokeDash: [2, 2]}}, encoding: {x: *a, y: *z}}
  point: {mark: {type: point, tooltip: {content: data}}, config: {point: {}, style: {point: {}}}, encoding: *xy}
  rect: {mark: rect, config: {rect: {}, scale: {}, style: {rect: {}}}, encoding: {x: *c, y: *g, color: *b}}
  rule: {mark: {type: rule}, config: {rule: {}, style: {rule: {}}}}
  rule ends: {mark: {type: rule}, config: {rule: {}}, encoding: {x: *a, y: *b, x2: {field: z}, y2: {datum: 3}}}
  rule of bands: {mark: rule, encoding: {x: {<<: *c, scale: {type: band}}, x2: {field: g}, y: *month, y2: {field: t}}}
  rule placed: {mark: {type: rule, x: 5, y: 5}, config: {rule: {}}}
  square: {mark: square, config: {square: {}, style: {square: {}}}, encoding: *xy}
  text: {mark: {type: text}, config: {text: {}, style: {text: {}}, scale: {}}, encoding: {<<: *xy, text: {field: w}, size: *a}}
  text cut: {mark: {type: text, limit: 20, text: [a long first line, two]}, config: {text: {}}}
  text polar: {mark: {type: text, radius: 30}, config: {text: {}}, encoding: {text: *a}}
  tick: {mark: {type: tick}, config: {tick: {}, scale: {}, style: {tick: {}}}, encoding: {x: *a, y: *c}}
  tick alone: {mark: {type: tick}, config: {tick: {}}, encoding: *xy}
  trail: {mark: trail, config: {trail: {}, style: {trail: {}}}, encoding: *xy}
  mark styled: {mark: {type: line, point: {shape: square}}, encoding: *xy, config: {style: {red: {opacity: 0.1, size: 99}}}}
  overlay placed: {mark: {type: line, point: {}}, encoding: {detail: *g}}
  text config: {mark: text, config: {text: {text: x}}}
  errorband curved: {mark: {type: errorband, extent: iqr, interpolate: cardinal}, encoding: {x: *c, y: *b}}
  errorband config curved: {mark: {type: errorband, extent: iqr}, config: {errorband: {interpolate: cardinal}}, encoding: {x: *c, y: *b}}
  errors of aggregates: {mark: errorbar, encoding: {x: *c, y: {<<: *b, aggregate: mean}, yError: {field: a, aggregate: mean}}}
  gradient kind: {mark: {type: bar, color: {gradient: radial, stops: *stops, x1: 0.2}}, encoding: *xy}

  # Channels.
  channels ends: {mark: bar, encoding: {x: *a, x2: {field: b}, y: *c}}
  channels ends shared: {encoding: {x: *a, x2: {field: b, type: quantitative}, y: *c}, layer: [{mark: bar}]}
  channels map shared: {encoding: {longitude: *a, latitude: *z, longitude2: {value: 3}, latitude2: {field: a}}, layer: [{mark: rule}]}
  channels bins: {mark: text, encoding: {xOffset: {<<: *c, scale: {type: band}}, x: *g, size: {field: a, bin: true}, opacity: *month, text: *a}}
  channels offset bins: {mark: point, encoding: {x: *c, xOffset: {field: a, bin: true}}}
  channels polar scale: {mark: arc, encoding: {theta: {<<: *a, scale: {}}}}
  channels picked:
    params: [*pick, {name: red, select: point}]
    mark: text
    encoding:
      color: {condition: {param: s, value: red}, value: blue}
      text: {condition: {param: s, value: in}, value: out}
      tooltip: {condition: {param: s, value: in}, value: out}
      order: {condition: [{param: s, value: 1}, {test: "datum.a > 3", value: 2}], value: 0}
      x: *a
      y: *c
  channels raised: {params: [{name: s, select: point}], mark: point, encoding: {<<: *xy, order: {condition: [{param: s, value: 1}, {test: datum.a > 3, value: -1}], value: 0}}}
  channels text data: {mark: text, encoding: {text: {datum: 3}, tooltip: {condition: {test: "true", datum: 2}, value: x}}}
  sorts by field: {mark: bar, encoding: {x: {<<: *c, sort: {field: b, op: max}}, y: *b}}
  channels: {mark: {type: point, tooltip: true}, config: {scale: {}}, encoding: *all}
  channels bands: {mark: point, encoding: {x: {<<: *c, scale: {type: band}}, y: *g, xOffset: *a, yOffset: {<<: *c, scale: {type: band}}}}
  channels binned: {mark: text, encoding: {x: *a, color: {field: a, bin: true}, text: {field: b, bin: true}, tooltip: {field: b, bin: true}}}
  channels conditions:
    params: [{name: s, select: point}]
    mark: text
    encoding:
      x: {value: 9}
      xOffset: {value: 3}
      color: {condition: {param: s, field: c}, value: red}
      size: {condition: {test: "datum.a > 2", value: 5}, datum: 3}
      text: {condition: [{test: "datum.a > 2", value: big}, {param: s, value: all}], datum: 5}
      tooltip: {condition: [{test: "datum.a > 2", value: big}, {param: s, value: all}], value: none}
      order: {condition: {param: s, value: 1}, value: 0}
  channels data: {mark: point, encoding: {x: {datum: 3}, y: *c, yOffset: {datum: p}, fill: *c, stroke: *g}}
  channels keyed: {mark: line, encoding: {<<: *xy, key: *g}}
  channels links: {mark: {type: text, tooltip: true}, encoding: {text: *a, href: {field: w}, description: {field: c}}}
  channels time:
    params: [{name: s, select: {type: point, fields: [a], "on": timer}}]
    transform: [{filter: {param: s}}]
    mark: point
    encoding: {<<: *xy, time: {field: a, type: ordinal, scale: {domain: [2, 1]}}}
  channels time sorted: {params: [{name: s, select: {type: point, "on": timer}}], transform: [{filter: {param: s}}], mark: point, encoding: {<<: *xy, time: *c}}
  channels tooltip: {mark: point, encoding: {tooltip: [{<<: *a, filter: {gt: 2}}, {<<: *z, filter: {valid: true}}, {<<: *b, filter: {range: [20, 50]}}]}}
  channels tooltip tests: {mark: point, encoding: {tooltip: [{<<: *a, filter: {or: [{lt: 2}, {lte: 3}, {gte: 9}, {equal: 4}, {oneOf: [7]}]}}]}}
  aggregates:
    mark: point
    encoding:
      x: {field: b, aggregate: {argmax: z}, type: quantitative}
      y: {field: b, aggregate: {argmin: z}, type: quantitative}
      size: {field: b, aggregate: {exponential: 0.5}}
      color: {field: b, aggregate: {exponentialb: 0.5}}
  bins: {mark: bar, encoding: {x: {field: b, bin: {maxbins: 7}}, y: {aggregate: count}}}
  sorts: {mark: bar, encoding: {x: {<<: *c, sort: {encoding: y}}, y: *b, color: {<<: *c, sort: {field: b, op: sum}}}}
  time units: {mark: point, config: {timezone: Asia/Tokyo}, encoding: {x: {field: t, timeUnit: {unit: yearmonthdate}}, y: {field: t, timeUnit: {maxbins: 5}}}}

  # Scales.
  scale band: {mark: bar, encoding: {x: {<<: *c, scale: {}}, y: {<<: *b, scale: {domain: [0, 50]}}}, config: {scale: {}}}
  scale bins: {mark: point, encoding: {x: {field: a, bin: true, scale: {bins: {step: 2}}}, color: {<<: *c, scale: {range: {field: w}}}}}
  scale classes: {mark: point, config: {scale: {}}, encoding: {size: {<<: *a, scale: {type: quantile}}, opacity: {<<: *b, scale: {type: quantize}}, x: *a}}
  scale colours:
    mark: point
    encoding:
      x: {<<: *a, scale: {domain: {unionWith: [0, 50]}}}
      fill: {<<: *a, scale: {scheme: {name: blues}, interpolate: {type: rgb}}}
      stroke: {<<: *c, scale: {scheme: {name: reds}}}
  scale gamma: {mark: point, encoding: {x: *a, color: {<<: *a, scale: {range: [red, blue], interpolate: {type: rgb}}}}}
  scale invalid:
    mark: point
    encoding: {x: *z, y: *z, color: *z, size: *z, opacity: *z, angle: *z, fillOpacity: *z, strokeOpacity: *z, strokeWidth: *z}
    config: {scale: {invalid: {x: {value: 1}, y: {value: 1}, color: {value: red}, size: {value: 9}, opacity: {value: 1}, angle: {value: 9}, fillOpacity: {value: 1}, strokeOpacity: {value: 1}, strokeWidth: {value: 9}}}}
  scale invalid arcs:
    mark: arc
    encoding: {theta: *z, radius: *z, fill: *z, stroke: *z}
    config: {scale: {invalid: {theta: {value: 1}, radius: {value: 9}, fill: {value: red}, stroke: {value: red}}}}
  scale invalid offsets:
    mark: point
    encoding: {x: *c, y: *g, xOffset: *z, yOffset: *z, shape: {<<: *z, scale: {type: quantize}}, strokeDash: {<<: *z, scale: {type: quantize}}}
    config: {scale: {invalid: {xOffset: {value: 1}, yOffset: {value: 1}, shape: {value: cross}, strokeDash: {value: [1, 1]}}}}
  scale powers: {mark: point, encoding: {x: {<<: *a, scale: {type: pow}}, y: {<<: *b, scale: {type: log}}, size: {<<: *b, scale: {type: symlog}}}}
  scale ranges:
    layer:
      - {mark: point, encoding: {x: *a, fill: *c, stroke: {field: g, type: ordinal}, shape: *c}}
      - {mark: point, encoding: {x: *a, color: *a}}
      - {mark: point, encoding: {x: *a, color: {<<: *a, scale: {domainMid: 3}}}}
      - {mark: rect, encoding: {x: *a, color: *a}}
    resolve: {scale: {color: independent}}
    config: {range: {category: {scheme: reds}, ordinal: {scheme: reds}, ramp: {scheme: reds}, diverging: {scheme: reds}, heatmap: {scheme: reds}, symbol: [cross]}}
  scale sizes: {mark: bar, config: {scale: {}}, encoding: {x: *c, y: {aggregate: mean, field: b}, size: {aggregate: max, field: a}}}
  scale points: {mark: point, width: 200, encoding: {x: *c, color: {<<: *a, scale: {type: quantize, range: ramp}}}, config: {scale: {}}}
  scale quantize: {mark: point, encoding: {x: *a, size: {<<: *b, scale: {type: quantize}}, opacity: {<<: *a, scale: {type: quantize}}}, config: {scale: {}}}

  # Guides.
  axis dashed: {mark: point, encoding: {x: {<<: *a, axis: &dashed {domainDash: [2, 2], gridDash: [2, 2], tickDash: [2, 2]}}}}
  axis config dashed: {<<: *dots, config: {axis: *dashed}}
  header config turned: {mark: point, encoding: {column: *c}, config: {header: {}}}
  legend crowded: {mark: circle, encoding: {x: *a, color: {<<: *b, legend: {gradientLength: 40, tickCount: 12}}, size: {<<: *a, legend: &boxed {strokeColor: red, symbolStrokeColor: red, symbolDash: [2, 2]}}}}
  legend config spaced: {mark: point, encoding: {y: *a, color: *b}, config: {legend: {tickCount: 12, labelSeparation: 45}}}
  legend config crowded: {mark: circle, encoding: {x: *a, color: *b, size: *a}, config: {legend: {<<: *boxed, gradientLength: 40, tickCount: 12, layout: {right: {direction: horizontal}}}}}
  axis: {mark: point, encoding: {x: {<<: *a, axis: {}}, y: {<<: *c, axis: {}}}, config: {style: {red: {labelColor: red}, guide-label: {}, guide-title: {}}}}
  axis bands: {mark: bar, encoding: {x: {<<: *c, axis: {grid: true, title: [one, two], labelExpr: "[datum.label, 1]"}}}}
  axis conditions:
    mark: point
    encoding:
      x: {<<: *a, axis: {gridColor: {condition: {test: "datum.value > 2", value: red}, value: blue}, gridWidth: {condition: {test: "datum.value > 2", expr: "3"}, expr: "1"}}}
      y: {<<: *t, axis: {tickCount: {interval: month, step: 2}}}
  axis config: {mark: point, encoding: {x: *a, y: *c}, config: {axis: {}, axisX: {}, axisY: {}, axisBottom: {}, axisLeft: {}, axisPoint: {}, axisDiscrete: {}, axisQuantitative: {}, axisXQuantitative: {}, axisYPoint: {}, axisYDiscrete: {}, style: {red: {labelColor: red}}}}
  axis config bands: {mark: rect, encoding: {x: {<<: *c, title: [one, two], axis: {orient: top}}, y: {<<: *g, axis: {orient: right}}}, config: {axisTop: {labelExpr: "[datum.label, 1]"}, axisRight: {}, axisBand: {}, axisXBand: {}, axisYBand: {}, axisXDiscrete: {}}}
  axis config points: {mark: point, encoding: {x: *c, y: *a}, config: {axisXPoint: {}, axisYQuantitative: {}}}
  axis config times: {mark: point, encoding: {x: *t, y: *t}, config: {axisTemporal: {}, axisXTemporal: {}, axisYTemporal: {}}}
  axis formats:
    hconcat:
      - {mark: point, encoding: {x: {<<: *t, axis: {labelOverlap: false, format: &units {year: "y", quarter: q, month: m, week: w, date: d, day: a, hours: h, minutes: n, seconds: s, milliseconds: l}, labelFlush: false, values: [1735689600000, 1711929600000, 1714521600000, 1715472000000, 1715644800000, 1715648400000, 1715648460000, 1715648461000, 1715648461001]}}}}
      - {mark: point, encoding: {x: {<<: *t, axis: {format: {day: a}, values: [1715644800000]}}}}
  header: {mark: point, encoding: {x: *a, row: {<<: *c, header: {}}, column: {<<: *a, header: {title: [one, two], labelExpr: "[datum.label, 1]"}}}, config: {facet: {}}}
  header config: {mark: point, encoding: {x: *a, row: {field: w}, column: {<<: *a, title: [one, two]}}, config: {header: {}, headerRow: {}, headerColumn: {labelExpr: "[datum.label, 1]"}}}
  header times: {mark: point, encoding: {facet: {<<: *t, header: {}}}, config: {headerFacet: {}, facet: {}}}
  header words: {mark: point, encoding: {column: {field: w, header: {}}}}
  legend: {mark: point, encoding: {color: {field: w, legend: {title: [one, two]}}, size: {<<: *a, legend: {}}}}
  legend config: {mark: point, encoding: {color: {field: w, title: [one, two]}, size: *a}, config: {legend: {}}}
  legend config across: {mark: point, encoding: {x: *a, color: *b}, config: {legend: {direction: horizontal}}}
  legend config bare: {mark: text, encoding: {text: *a, size: *a}, config: {legend: {strokeColor: red}}}
  legend config below: {mark: point, width: 50, encoding: {x: *a, color: *b}, config: {legend: {orient: bottom}}}
  legend config free: {mark: point, encoding: {color: {field: w}}, config: {legend: {orient: none, columns: 2}}}
  legend config gradient: {mark: point, encoding: {y: *a, color: *b}, config: {legend: {gradientStrokeWidth: 1}}}
  legend config low: {mark: point, height: 20, encoding: {y: *a, color: *b}, config: {legend: {}}}
  legend config picked: {mark: point, params: [{<<: *pick, bind: legend}], encoding: {color: *c}, config: {legend: {}}}
  legend config wide: {mark: point, encoding: {x: *a, color: *b}, config: {legend: {orient: bottom}}}
  legend free: {mark: point, encoding: {color: {field: w, legend: {orient: none, columns: 2}}}}
  legend gradient: {mark: point, encoding: {y: *a, color: {<<: *b, legend: {gradientStrokeWidth: 1, tickCount: 12}}}}
  title: {<<: *dots, title: {text: [one, two], subtitle: [three, four], anchor: start}, config: {style: {red: {fill: red}, group-title: {}, group-subtitle: {}}}}
  title config: {<<: *dots, title: {text: [one, two], subtitle: [three, four]}, config: {title: {anchor: start}}}

  # Views.
  concat: {concat: *uneven, columns: 2, config: {concat: {}}}
  concat config: {concat: *uneven, config: {concat: {}}}
  concat pairs: {concat: *uneven, columns: 2, align: {row: each, column: each}, center: {row: true, column: true}, spacing: {row: 1, column: 1}}
  concat nested: {vconcat: [{hconcat: *uneven}, *small]}
  facet: &facet {facet: {row: *g, column: *c}, spec: {mark: point, encoding: {x: {field: w}, y: {field: w}}}, resolve: {scale: {x: independent, y: independent}}}
  facet channel: {mark: point, encoding: {x: {field: w}, y: {field: w}, facet: {<<: *c, columns: 2}}, resolve: {scale: {x: independent, y: independent}}}
  facet channel pairs:
    mark: point
    encoding: {x: {field: w}, y: {field: w}, facet: {<<: *c, columns: 2, align: {row: each, column: each}, center: {row: true, column: true}, spacing: {row: 1, column: 1}}}
    resolve: {scale: {x: independent, y: independent}}
  facet channels: {mark: point, encoding: {x: {field: w}, y: {field: w}, row: *g, column: *a}, resolve: {scale: {x: independent, y: independent}}}
  facet pairs: {<<: *facet, align: {row: each, column: each}, center: {row: true, column: true}, spacing: {row: 1, column: 1}}
  facet wrapped: {<<: *facet, facet: *c, columns: 2}
  layer: {layer: [*dots, {mark: line}], encoding: *xy, view: {}}
  layer map: {layer: [*world, *world], projection: {type: orthographic}}
  repeat: &repeat {repeat: {row: [c, w], column: [g, w]}, spec: {mark: point, encoding: {x: {field: {repeat: column}}, y: {field: {repeat: row}}}}}
  repeat layers: {repeat: {layer: [a, b], row: [c, w], column: [g, w]}, spec: {mark: point, encoding: {size: {field: {repeat: layer}}, x: {field: {repeat: column}}, y: {field: {repeat: row}}}}}
  repeat pairs: {<<: *repeat, align: {row: each, column: each}, center: {row: true, column: true}, spacing: {row: 1, column: 1}}
  repeat wrapped: {repeat: [c, w, g], columns: 2, spec: {mark: point, encoding: {x: {field: {repeat: repeat}}, y: {field: {repeat: repeat}}}}}
  resolve: {layer: [{mark: point, encoding: *all}, {mark: point, encoding: *other}], resolve: {scale: {}, axis: {}, legend: {}}}
  resolve legends:
    layer: [&twice {mark: text, encoding: {text: *a, angle: {<<: *a, legend: {}}, fillOpacity: {<<: *b, legend: {}}, strokeOpacity: {<<: *z, legend: {}}}}, *twice]
    resolve: {legend: {}}
  title raised: {<<: *dots, title: {text: one}, config: {title: {}}}
  resolve arcs: {layer: [{mark: arc, encoding: {theta: *a, radius: *b, fill: *c, stroke: *g}}, {mark: arc, encoding: {theta: *b, radius: *a, fill: *g, stroke: *c}}], resolve: {scale: {}, legend: {}}}
  resolve offsets: {layer: [{mark: point, encoding: {x: *c, y: *c, xOffset: *g, yOffset: *g}}, {mark: point, encoding: {x: *c, y: *c, xOffset: *c, yOffset: *c}}], resolve: {scale: {}}}
  view: {<<: *dots, view: {fill: red}, padding: {}, autosize: {type: fit}, config: {style: {red: {stroke: red}}}}
  view config: {<<: *dots, config: {view: {fill: red}}}
  view config steps: {<<: *cg, config: {view: {discreteWidth: {step: 9}, discreteHeight: {step: 9}}}}
  named unit: {<<: *dots, data: &named {name: rows}, datasets: &rows {rows: [{a: 1, b: 2, c: p, g: u}, {a: 3, b: 4, c: q, g: v}]}, background: {expr: v}, params: &colour [{name: v, value: red}]}
  named layer: {layer: [*dots], data: *named, datasets: *rows, background: {expr: v}, params: *colour}
  named concat: {concat: [*dots], data: *named, datasets: *rows, background: {expr: v}, params: *colour}
  named facet: {facet: *c, spec: *dots, data: *named, datasets: *rows, background: {expr: v}, params: *colour}
  named repeat: {repeat: [a], spec: *dots, data: *named, datasets: *rows, background: {expr: v}, params: *colour}
  fitted: {<<: *dots, width: 300, height: 200, autosize: {type: fit}}
  view dashed: {<<: *dots, view: {strokeDash: [2, 2]}}
  view config dashed: {<<: *dots, config: {view: {strokeDash: [2, 2]}}}

  # Config.
  config formats: {mark: text, encoding: {x: {aggregate: count}, y: {aggregate: sum, field: b}, text: *t}, config: {customFormatTypes: true}}
  config format types: {mark: {type: text, tooltip: true}, encoding: {x: *a, text: *t}, config: {customFormatTypes: true, numberFormatType: isValid, tooltipFormat: {}}}
  config locale:
    mark: text
    transform: [{calculate: "format(-1234567.5, '$,.1f') + format(0.5, '%') + format(NaN, 'f') + timeFormat(toDate(datum.t), '%c %x %X %p %A %a %B %b')", as: s}]
    encoding: {text: {field: s}}
    config:
      locale:
        number: {decimal: ",", thousands: ".", grouping: [3], currency: ["", €], numerals: [a, b, c, d, e, f, g, h, i, j]}
        time:
          {dateTime: "%Y", date: "%m", time: "%H", periods: [a, p], days: &days [a, b, c, d, e, f, g], shortDays: *days,
           months: &months [a, b, c, d, e, f, g, h, i, j, k, l], shortMonths: *months}
  config params: {mark: {type: point, size: {expr: v}}, config: {params: [{name: v, value: 90}]}}

  # Maps.
  map: {<<: *world, projection: {type: conicEqualArea}, config: {geoshape: {}, style: {geoshape: {}}}}
  map config: {<<: *world, config: {projection: {type: orthographic}}}
  map fitted:
    <<: *world
    projection:
      type: mercator
      fit: {type: FeatureCollection, features: [{type: Feature, properties: {}, geometry: {type: GeometryCollection, geometries: [{type: Polygon, coordinates: [*ring]}]}}]}
  map graticule: {data: {graticule: {extentMajor: [[-90, -60], [90, 60]], extentMinor: [[-40, -40], [40, 40]]}}, mark: geoshape}
  map graticule extent: {data: {graticule: {extent: [[0, 0], [60, 60]]}}, mark: geoshape}
  map identity: {data: {values: [{type: Point, coordinates: [1, 2]}, {type: LineString, coordinates: *ring}]}, mark: geoshape, projection: {type: identity}}
  map mesh: {data: {url: land.json, format: {type: topojson, mesh: c}}, mark: geoshape}
  map places: {mark: {type: rule, tooltip: true}, encoding: {longitude: *a, latitude: *z, longitude2: {field: z}, latitude2: {datum: 4}}}
  map scaled: {<<: *world, projection: {type: orthographic, scale: 90, clipExtent: [[0, 0], [99, 99]]}}
  map sphere: {data: {sphere: true, name: rows}, datasets: {rows: [{a: 1}]}, mark: geoshape}
  map topology: {data: {url: land.json, format: {type: topojson, feature: c}}, mark: geoshape}

  # Parameters.
  select:
    params: [{name: s, select: {type: interval, mark: {strokeDash: [2, 2]}}, value: {x: [2, 5], y: [20, 600]}}]
    mark: point
    encoding: {<<: *xy, color: {condition: {param: s, value: red}, value: blue}}
  select config:
    params: [{name: s, select: interval, value: {x: [2, 5], y: [20, 600]}}]
    config: {selection: {interval: {mark: {}}}}
    <<: *dots
  select config point:
    params: [{name: s, select: point, value: 2}]
    config: {selection: {point: {fields: [a]}}}
    mark: point
    encoding: {<<: *xy, color: {condition: {param: s, value: red}, value: blue}}
  select extent:
    hconcat:
      - {<<: *dots, params: [{name: s, select: interval, value: {x: [2, 5], y: [20, 600]}}]}
      - {mark: point, encoding: {x: {<<: *a, scale: {domain: {param: s, encoding: y}}}, y: {<<: *a, scale: {domain: {param: s, field: b}}}}}
      - {<<: *dots, params: [{name: red, select: point}], transform: [{filter: {param: red}}]}
      - {<<: *dots, transform: [{filter: {param: s}}]}
  select bins:
    hconcat:
      - {<<: *dots, params: [{name: s, select: interval, value: {x: [2, 5], y: [20, 600]}}, {name: red, select: point}]}
      - {mark: bar, encoding: {x: {field: a, bin: {extent: {param: s, encoding: y}}}, y: {field: a, bin: {extent: {param: s, field: b}}}}}
  select config encodings:
    params: [{name: s, select: point, value: 2}]
    config: {selection: {point: {encodings: [x]}}}
    mark: point
    encoding: {<<: *xy, color: {condition: {param: s, value: red}, value: blue}}
  select lookup:
    layer:
      - {<<: *dots, params: [{name: s, select: {type: point, fields: [a]}, value: [{a: 2}]}, {name: red, select: {type: point, fields: [a]}, value: [{a: 4}]}]}
      - {mark: text, transform: [{lookup: a, from: {param: s, key: a, fields: [a]}, as: [m]}], encoding: {text: {field: m}}}
  select views:
    params: [{name: s, select: interval, value: {x: [2, 5], y: [20, 600]}, views: [one, two, three, four, five]}]
    hconcat: [{<<: *dots, name: one}, *dots, {layer: [*dots], name: two}, {concat: [*dots], name: three}, {facet: *g, spec: *dots, name: four}, {repeat: [a], spec: *dots, name: five}]
  variable: {params: [{name: v, expr: "90"}], mark: {type: point, size: {expr: "v"}}}

  # Data and transforms. The tooltip shows every field of every row.
  data delimited: {data: {values: "a;b\n1;2024-01-02", format: {type: dsv, delimiter: ";", parse: {b: date}}}, mark: &tips {type: point, tooltip: {content: data}}}
  data property: {data: {values: {b: [{a: 1}], c: [{a: 2}]}, format: {property: c}}, mark: *tips}
  data file: {data: {url: land.json}, mark: *tips}
  data named: {data: {name: rows}, datasets: {rows: [{a: 1}], red: [{a: 2}]}, mark: *tips}
  data sequence: {data: {sequence: {start: 0, stop: 9}}, mark: *tips}
  t aggregate: {mark: *tips, transform: [{aggregate: [{op: sum, field: b, as: m}]}]}
  t bin: {mark: *tips, transform: [{bin: true, field: b, as: m}, {calculate: datum.a, as: n}]}
  t bin steps: {mark: *tips, transform: [{bin: {step: 5}, field: b, as: m}]}
  t density steps: {mark: line, transform: [{density: a, maxsteps: 99, bandwidth: 99, resolve: independent}], encoding: {x: {field: value, type: quantitative}, y: {field: density, type: quantitative}}}
  t density: {mark: *tips, transform: [{density: b, groupby: [g]}]}
  t extent: {mark: {type: text, text: {expr: e}}, transform: [{extent: a, param: e}, {extent: b, param: f}]}
  t filter:
    mark: *tips
    transform:
      - filter: {or: [{field: a, equal: 1}, {field: a, oneOf: [2]}, {and: [{field: a, gt: 3}, {field: a, lt: 9}]}]}
      - filter: {not: {and: [{field: a, gte: 7}, {field: a, lte: 9}, {field: a, range: [1, 9]}, {field: z, valid: true}]}}
  t filter dates: {mark: *tips, config: {timezone: Asia/Tokyo}, encoding: {x: {datum: {year: 2024}, axis: {format: "%c %L"}}, y: {datum: {day: 3}, axis: {format: "%c"}}}, transform: [{filter: {field: t, timeUnit: year, equal: 2024}}]}
  t flatten: {mark: *tips, transform: [{flatten: [l]}, {fold: [a, b]}]}
  t impute: {mark: *tips, transform: [{impute: b, key: c, groupby: [g], method: mean, keyvals: [s]}, {impute: z, key: w, groupby: [g], value: 3}]}
  t joinaggregate: {mark: *tips, transform: [{joinaggregate: [{op: sum, field: b, as: m}]}]}
  t loess: {mark: *tips, transform: [{loess: b, "on": a, bandwidth: 0.9}]}
  t lookup named: {mark: *tips, datasets: {rows: [{a: 1, m: 3}], red: [{a: 1, m: 4}]}, transform: [{lookup: a, from: {data: {name: rows}, key: a, fields: [m]}}]}
  t lookup: {mark: *tips, transform: [{lookup: a, from: {data: {values: [{a: 1, b: 2, m: 3}]}, key: a, fields: [m]}, default: 0}]}
  t pivot: {mark: *tips, transform: [{pivot: c, value: a, limit: 2}]}
  t quantile: {mark: *tips, transform: [{quantile: a, step: 0.2}]}
  t regression: {mark: *tips, transform: [{regression: z, "on": a, method: poly, order: 2}]}
  t sample: {mark: *tips, transform: [{sample: 3}]}
  t stack: {mark: *tips, transform: [{stack: a, groupby: [c], as: m, sort: [{field: b}]}]}
  t timeUnit: {mark: *tips, config: {timezone: Asia/Tokyo}, transform: [{timeUnit: {unit: yearmonthdate}, field: t, as: m}, {timeUnit: {maxbins: 4}, field: t, as: n}]}
  t window: {mark: *tips, transform: [{window: [{op: sum, field: b, as: m}, {op: lag, field: a, as: n}], sort: [{field: a}]}]}
