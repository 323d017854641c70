// Records what Vega does with random scale definitions, one JSON object a line.
// In a folder where the npm package "vega" is installed:
//
//   TZ=UTC node record.mjs SEED COUNT > vega.jsonl
//   go test ./scale -cases vega.jsonl
import * as vega from 'vega';

let state = Number(process.argv[2]) * 7919;
const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
const pick = (...options) => options[Math.floor(random() * options.length)];
const list = (n, make) => Array.from({length: n}, make);
const short = (x) => Number(x.toPrecision(pick(1, 2, 3)));
const maybe = (def, chance, key, make) => random() < chance && (def[key] = make());
const ascending = (xs) => xs.sort((a, b) => a - b);
const colour = () => pick('red', 'white', 'black', '#4c78a8', '#f80', 'gray', 'transparent', 'rgba(10,200,30,0.5)', 'hsl(300,50%,40%)', 'teal');

function colours(def, n) {
  if (random() < 0.4) def.range = list(n, colour);
  else if (random() < 0.3) def.range = pick('category', 'ordinal', 'ramp', 'heatmap', 'diverging');
  else {
    def.range = {scheme: pick('viridis', 'Blues', 'redblue', 'set1', 'category20', list(3, colour))};
    maybe(def.range, 0.3, 'extent', () => pick([0.2, 0.8], [1, 0], [-0.2, 1.3]));
    maybe(def.range, 0.3, 'count', () => pick(2, 3, 7, 12));
  }
  maybe(def, 0.6, 'interpolate', () => pick('rgb', 'hcl', 'hcl', 'lab', 'hsl', 'hsl-long', 'hcl-long', {type: 'rgb', gamma: 2.2}));
  // In cubehelix space, the hue that Vega gives a grey is rounding noise.
  if (random() < 0.15) {
    def.range = list(n, () => pick('#4c78a8', '#f80', 'teal'));
    def.interpolate = pick('cubehelix', 'cubehelix-long', {type: 'cubehelix', gamma: 0.5});
  }
}

function discrete(type) {
  const pool = ['a', 'b', 'c', 1, 2.5, null, true, '', 'z'];
  const def = {type, domain: list(pick(0, 1, 2, 3, 5, 12), () => pick(...pool))};
  if (type === 'ordinal') {
    if (random() < 0.6) colours(def, pick(1, 3));
    else def.range = pick('symbol', [1, 2], [[1, 0], [4, 2]], []);
    return [def, pool];
  }
  def.range = pick([0, 200], [317, 0], [10, 15], {step: 20}, {step: 13.5});
  for (const key of random() < 0.4 ? ['padding'] : type === 'band' ? ['paddingInner', 'paddingOuter'] : ['paddingOuter']) {
    maybe(def, 0.7, key, () => pick(0, 0.1, 0.5, 1, 2));
  }
  maybe(def, 0.3, 'align', () => pick(0, 0.3, 1));
  maybe(def, 0.3, 'round', () => true);
  return [def, pool];
}

function numeric(type) {
  const temporal = type === 'time' || type === 'utc';
  const size = 10 ** (temporal ? pick(1, 3, 5, 6, 7, 8, 9, 10, 11, 12) : pick(-7, -2, 0, 1, 1, 2, 2, 3, 6, 12));
  const sign = pick(1, 1, 1, -1), shift = pick(0, 0, 0.5, 1, -2);
  const value = () => temporal ? 1e12 + Math.round(random() * size * 4) / 4
    : type === 'log' ? sign * short(size * 10 ** (random() * pick(1, 3, 14))) : short((random() - shift) * size);
  const classes = ['quantile', 'quantize', 'threshold', 'bin-ordinal'].includes(type);
  const def = {type, domain: ascending(list(classes && type !== 'quantize' ? pick(type === 'bin-ordinal' ? 3 : 0, 1, 2, 4, 9) : pick(2, 2, 2, 2, 3, 4), value))};
  const oddity = random();
  if (oddity < 0.05) def.domain = def.domain.map(() => def.domain[0]);
  else if (oddity < 0.15 && !classes && !temporal) def.domain.reverse();
  else if (oddity < 0.18) def.domain = def.domain.slice(0, 1);
  if (random() < 0.4) colours(def, pick(2, 3, 4));
  else {
    def.range = pick([0, 200], [300, 0], [4, 361], [0, 50, 80], [1, 2, 4, 8]);
    maybe(def, 0.2, 'round', () => true);
    if (def.range.length === 2) maybe(def, 0.3, 'padding', () => pick(5, 10));
  }
  maybe(def, 0.5, 'nice', () => pick(true, true, 3, 20, temporal ? pick('year', 'month', {interval: 'hour', step: 6}) : 1));
  if (!temporal && type !== 'log') maybe(def, 0.7, 'zero', () => pick(true, false));
  if (def.domain.length > 1 && !(temporal && def.nice) && (!classes || type === 'quantize')) {
    for (const key of ['domainMin', 'domainMax', 'domainMid']) maybe(def, 0.08, key, value);
    maybe(def, 0.05, 'domainRaw', () => ascending([value(), value()]));
  }
  maybe(def, 0.2, 'clamp', () => true);
  if (type === 'log') maybe(def, 0.4, 'base', () => pick(2, 4, Math.E));
  if (type === 'pow') maybe(def, 0.9, 'exponent', () => pick(2, 0.3, 3));
  if (type === 'symlog') maybe(def, 0.5, 'constant', () => pick(0.1, 50));
  if (type === 'linear' || type === 'bin-ordinal') {
    maybe(def, 0.3, 'bins', () => pick(ascending(list(4, value)), {step: size / 5}, {start: -size, stop: size, step: size / 4}));
  }
  return [def, [...list(4, value), def.domain.at(-1) ?? 0, null]];
}

// JSON has no NaN, infinity or undefined, so those are written as text.
function plain(key, v) {
  if (this[key] instanceof Date) v = +this[key];
  return v === undefined || (typeof v === 'number' && !Number.isFinite(v)) ? `!${v}` : v;
}

for (let left = Number(process.argv[3]); left > 0; ) {
  const type = pick('linear', 'linear', 'linear', 'log', 'log', 'pow', 'sqrt', 'symlog', 'time', 'utc',
    'ordinal', 'band', 'point', 'quantile', 'quantize', 'threshold', 'bin-ordinal');
  const [def, inputs] = ['ordinal', 'band', 'point'].includes(type) ? discrete(type) : numeric(type);
  maybe(def, 0.2, 'reverse', () => true);
  const count = pick(1, 2, 5, 8, 10, 20), pixels = [0, 12, 100, 150.5];
  let failed = false;
  try {
    const view = new vega.View(vega.parse({scales: [{name: 's', ...structuredClone(def)}]}), {logLevel: vega.None});
    view.error = () => (failed = true);
    const s = (await view.runAsync()).scale('s');
    const want = {domain: s.domain(), range: s.range(), mapped: inputs.map((v) => s(v))};
    if (s.ticks) want.ticks = s.ticks(count);
    if (s.bins) want.bins = s.bins;
    if (s.step) want.band = [s.step(), s.bandwidth()];
    if (s.invert && want.range.every((v) => typeof v === 'number')) want.inverted = pixels.map((y) => s.invert(y));
    if (failed) continue;
    console.log(JSON.stringify({def, inputs, count, want}, plain));
    left--;
  } catch {
    // A definition that Vega cannot run has no answer to record.
  }
}
