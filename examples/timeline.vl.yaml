description: Bars between two dates, and a rule at a constant.
title: Fitting out the new shop
data:
  values:
    - {task: Survey, from: 2026-01-05, to: 2026-01-23, team: Design}
    - {task: Drawings, from: 2026-01-19, to: 2026-02-27, team: Design}
    - {task: Wiring, from: 2026-02-23, to: 2026-03-27, team: Build}
    - {task: Joinery, from: 2026-03-09, to: 2026-04-24, team: Build}
    - {task: Hiring, from: 2026-03-23, to: 2026-05-01, team: Shop}
    - {task: Training, from: 2026-04-27, to: 2026-05-15, team: Shop}
width: 420
height: {step: 28}
layer:
  - mark: {type: bar, cornerRadius: 8, height: 16}
    encoding:
      y: {field: task, sort: null, title: null}
      x: {field: from, type: temporal, title: null, axis: {format: "%b", tickCount: month}}
      x2: {field: to}
      color: {field: team, sort: null, title: null}
  - data: {values: [{}]}
    mark: {type: rule, strokeDash: [4, 3]}
    encoding: {x: {datum: {year: 2026, month: mar, date: 16}}}
