description: "`labelWrap` breaks long labels at `labelLimit` instead of cutting them."
title: Why did you cycle to work?
data:
  values:
    - {answer: It is quicker than the bus at rush hour, share: 0.46}
    - {answer: It is the only exercise that I have time for, share: 0.31}
    - {answer: There is nowhere to park near the office, share: 0.17}
    - {answer: My employer paid for the bicycle, share: 0.06}
mark: {type: bar, color: "#5fb0a5"}
width: 300
height: {step: 42}
encoding:
  y: {field: answer, sort: -x, title: null, axis: {labelWrap: true, labelLimit: 120}}
  x: {field: share, type: quantitative, title: null, axis: {format: "%", tickCount: 5}}
