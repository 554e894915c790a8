import { formatNumber } from '../sizes';

export type Pair = [x: number, y: number];

/** x′ = ax + by + c and y′ = dx + ey + f: from where a tap was meant to go to where it went. */
export type Mapping = readonly [a: number, b: number, c: number, d: number, e: number, f: number];

export const unchanged: Mapping = [1, 0, 0, 0, 1, 0];

export function scaling(x: number, y = x): Mapping {
  return [x, 0, 0, 0, y, 0];
}

export function shifting(x: number, y: number): Mapping {
  return [1, 0, x, 0, 1, y];
}

export function applyMapping([a, b, c, d, e, f]: Mapping, [x, y]: Pair): Pair {
  return [a * x + b * y + c, d * x + e * y + f];
}

export function invert([a, b, c, d, e, f]: Mapping): Mapping {
  const size = a * e - b * d;
  return [e / size, -b / size, (b * f - c * e) / size, -d / size, a / size, (c * d - a * f) / size];
}

function describeAxis(ofX: number, ofY: number, constant: number): string {
  const [name, factor] = Math.abs(ofX) >= Math.abs(ofY) ? ['x', ofX] : ['y', ofY];
  const size = Number(Math.abs(factor).toPrecision(4));
  const term = size === 1 ? name : `${name} × ${size}`;
  if (factor < 0) return `${formatNumber(constant, 0)} − ${term}`;
  if (Math.abs(constant) < 0.5) return term;
  return `${term} ${constant < 0 ? '−' : '+'} ${formatNumber(Math.abs(constant), 0)}`;
}

/** For mappings in which each result depends on one axis, as all of the doctor's do. */
export function describeMapping([a, b, c, d, e, f]: Mapping): string {
  return `(${describeAxis(a, b, c)}, ${describeAxis(d, e, f)})`;
}

export function gap(a: Pair, b: Pair): number {
  return Math.hypot(a[0] - b[0], a[1] - b[1]);
}

/** First `inner`, then `outer`. */
export function compose([a, b, c, d, e, f]: Mapping, inner: Mapping): Mapping {
  const [g, h, i, j, k, l] = inner;
  return [a * g + b * j, a * h + b * k, a * i + b * l + c, d * g + e * j, d * h + e * k, d * i + e * l + f];
}
