import { type PointerEvent, type ReactElement, useLayoutEffect, useRef } from 'react';
import { scale, state } from '../store';

type Point = [x: number, y: number];

/** Centres are fractions of the canvas, so that every screen shape shows them all. */
const TARGETS = [
  { name: 'Red', colour: '#e5484d', x: 0.2, y: 0.2 },
  { name: 'Green', colour: '#30a46c', x: 0.5, y: 0.2 },
  { name: 'Blue', colour: '#0b78e3', x: 0.8, y: 0.2 },
  { name: 'Clear', colour: '#3c4150', x: 0.5, y: 0.85 },
];
const RADIUS_DP = 40;

class Drawing {
  readonly #fingers = new Map<number, Point[]>();
  #strokes: { colour: string; points: Point[] }[] = [];
  #colour = '#3c4150';

  handle(event: PointerEvent<HTMLCanvasElement>): void {
    const { left, top, width, height } = event.currentTarget.getBoundingClientRect();
    const point: Point = [event.clientX - left, event.clientY - top];
    const spread = this.#spread();
    if (event.type === 'pointerdown') {
      const hit = TARGETS.find(
        ({ x, y }) => Math.hypot(x * width - point[0], y * height - point[1]) <= RADIUS_DP * scale(),
      );
      if (hit && this.#fingers.size === 0) return this.#choose(hit);
      const points = [point];
      this.#fingers.set(event.pointerId, points);
      this.#strokes.push({ colour: this.#colour, points });
      return;
    }
    this.#fingers.get(event.pointerId)?.push(point);
    if (spread && this.#spread()) state.canvas.zoom *= this.#spread() / spread;
    if (event.type === 'pointerup' && this.#fingers.delete(event.pointerId)) state.canvas.strokes++;
  }

  paint(canvas: HTMLCanvasElement): void {
    const { width, height } = canvas.getBoundingClientRect();
    const context = Object.assign(canvas, { width, height }).getContext('2d');
    if (!context) return;
    Object.assign(context, { lineWidth: 6 * scale(), lineCap: 'round', lineJoin: 'round' });
    for (const { colour, points } of this.#strokes) {
      context.strokeStyle = colour;
      context.stroke(new Path2D(`M${points.join('L')}h0.01`));
    }
    const font = `500 ${16 * scale()}px ${getComputedStyle(canvas).fontFamily}`;
    Object.assign(context, { font, textAlign: 'center', textBaseline: 'middle' });
    for (const { name, colour, x, y } of TARGETS) {
      context.fillStyle = colour;
      context.beginPath();
      context.arc(x * width, y * height, RADIUS_DP * scale(), 0, 2 * Math.PI);
      context.fill();
      context.fillStyle = 'white';
      context.fillText(name, x * width, y * height);
    }
  }

  #choose({ name, colour }: { name: string; colour: string }): void {
    state.canvas.hits.push(name);
    if (name === 'Clear') this.#strokes = [];
    else this.#colour = colour;
  }

  /** The distance between two fingers, or 0. */
  #spread(): number {
    const [a, b] = [...this.#fingers.values()].map((points) => points.at(-1));
    return a && b ? Math.hypot(a[0] - b[0], a[1] - b[1]) : 0;
  }
}

/** Draws its own controls, like a game, so the tree has nothing to say about them. */
export function CanvasActivity(): ReactElement {
  const canvas = useRef<HTMLCanvasElement>(null);
  const drawing = useRef(new Drawing());
  useLayoutEffect(() => {
    if (canvas.current && !canvas.current.closest('[inert]')) drawing.current.paint(canvas.current);
  });
  const handle = (event: PointerEvent<HTMLCanvasElement>): void => drawing.current.handle(event);
  return <canvas ref={canvas} onPointerDown={handle} onPointerMove={handle} onPointerUp={handle} />;
}
