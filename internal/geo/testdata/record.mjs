// Records what Vega's projections do with random shapes, one JSON object a line.
// In a folder where the npm package "vega" is installed:
//
//   node record.mjs SEED COUNT [TOPOJSON OBJECT] > vega.jsonl
//   go test ./internal/geo -cases vega.jsonl
//
// Given a TopoJSON file, it draws the shapes from that file's features.
import fs from 'node:fs';
import * as vega from 'vega';
import * as d3 from 'd3-geo';

const [seed, count, file, feature] = process.argv.slice(2);
let state = seed * 7919;
const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
const pick = (...options) => options[Math.floor(random() * options.length)];
const between = (lo, hi) => Math.round((lo + random() * (hi - lo)) * 100) / 100;
const place = () => [between(-180, 180), between(-88, 88)];
const maybe = (def, chance, key, make) => random() < chance && (def[key] = make());
const features = file && vega.read(fs.readFileSync(file, 'utf8'), {type: 'topojson', feature});

// star returns a clockwise ring of uneven radius.
function star([lon, lat], radius, corners) {
  const {invert} = d3.geoRotation([-lon, 90 - lat]);
  const ring = Array.from({length: corners}, (_, i) => invert([(-360 * i) / corners, 90 - radius * between(0.6, 1)]));
  return [...ring, ring[0]].map((p) => p.map((x) => Math.round(x * 100) / 100));
}

function shape(near) {
  if (features) return random() < 0.03 ? {type: 'FeatureCollection', features} : features[Math.floor(random() * features.length)];
  const centre = near ?? place(), radius = pick(3, 20, 50, 80);
  return pick(
    () => ({type: 'Sphere'}),
    () => ({type: 'MultiPoint', coordinates: [centre, place(), place()]}),
    () => ({type: 'LineString', coordinates: [centre, place(), place(), place()]}),
    () => ({type: 'Polygon', coordinates: [star(centre, radius, 7)]}),
    () => ({type: 'Polygon', coordinates: [star(centre, radius, 5).reverse()]}),
    () => ({type: 'Polygon', coordinates: [star(centre, radius, 8), star(centre, radius / 3, 4).reverse()]}),
  )();
}

function measure(projection, geometry) {
  const path = d3.geoPath(projection);
  return {bounds: path.bounds(geometry).flat(), area: path.area(geometry), length: path.measure(geometry), centroid: path.centroid(geometry)};
}

for (let i = 0; i < count; i++) {
  const type = pick('albers', 'albersUsa', 'azimuthalEqualArea', 'azimuthalEquidistant', 'conicConformal', 'conicEqualArea',
    'conicEquidistant', 'equalEarth', 'equirectangular', 'gnomonic', 'identity', 'mercator', 'mollweide', 'naturalEarth1',
    'orthographic', 'stereographic', 'transverseMercator');
  const def = {type};
  maybe(def, 0.5, 'rotate', () => [between(-200, 200), between(-90, 90), between(-90, 90)].slice(0, pick(2, 3)).map((x, i) => (i && random() < 0.4 ? 0 : x)));
  maybe(def, 0.3, 'center', () => [between(-60, 60), between(-50, 50)]);
  maybe(def, 0.3, 'parallels', () => pick([20, 50], [-40, -10], [35, 35], [-20, 20]));
  maybe(def, 0.3, 'scale', () => pick(60, 400, 2000));
  maybe(def, 0.3, 'translate', () => [between(0, 500), between(0, 300)]);
  maybe(def, 0.2, 'precision', () => pick(0, 0.1, 3));
  maybe(def, 0.25, 'clipExtent', () => [[between(0, 200), between(0, 150)], [between(300, 700), between(200, 500)]]);
  if (type !== 'gnomonic') maybe(def, 0.15, 'clipAngle', () => pick(30, 75));
  if (!def.center) for (const key of ['reflectX', 'reflectY']) maybe(def, 0.1, key, () => true);
  const geometry = shape(type === 'albersUsa' ? pick([-100, 40], [-150, 62], [-157, 21]) : undefined);
  // Vega tangles a line that passes through more than one inset.
  if (type === 'albersUsa' && geometry.type === 'LineString') continue;
  if (type === 'identity' && geometry.type === 'Sphere') continue;
  const fit = random() < 0.3;
  const view = new vega.View(vega.parse({
    signals: [{name: 'shape', value: geometry}],
    projections: [{name: 'p', ...def, ...(fit && {fit: {signal: 'shape'}, size: [500, 300]})}],
  }));
  const projection = (await view.runAsync())._runtime.scales.p.value;
  if (!(projection.scale() > 0 && projection.scale() < 1e7)) continue;
  const at = [between(-160, -60), between(15, 65)], pixel = projection(at);
  const want = {
    ...measure(projection, geometry),
    point: pixel,
    inverted: pixel && projection.invert(pixel),
    sphericalArea: d3.geoArea(geometry),
    sphericalCentroid: d3.geoCentroid(geometry),
  };
  // Vega's bounds are too wide for a polygon round the north pole, and can be too narrow for a hole or a long line.
  if (geometry.type !== 'LineString' && !d3.geoContains(geometry, [0, 90]) && !(geometry.type === 'Polygon' && geometry.coordinates.length > 1)) {
    want.sphericalBounds = d3.geoBounds(geometry).flat();
  }
  // A shape that reaches infinity has no measures to compare.
  if (Number.isFinite(want.area)) console.log(JSON.stringify({def, fit, at, want, geometry}));
}
