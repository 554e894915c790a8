/** What is drawn over a screen's picture, in a video and in a still alike. */
import type { Rectangle } from '@shared/geometry/sizes';
import type { Bounds, Point, Size } from '@shared/geometry/spaces';
import { boundsToView, inputToView } from '@shared/geometry/view';
import type { ResolvedTarget } from '@shared/steps';

type Context = CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D;

/** Where a screen of some size in input pixels lies on the canvas. */
export interface Placement {
  screen: Size;
  box: Rectangle;
}

const markColour = '#ff2d78';

function lineWidthOf({ box }: Placement): number {
  return Math.max(2, Math.min(box.width, box.height) / 160);
}

function rectangleOf(bounds: Bounds, { screen, box }: Placement): [number, number, number, number] {
  const { left, top, width, height } = boundsToView(bounds, screen, box);
  return [box.left + left, box.top + top, width, height];
}

/** A finger `progress` of the way along its points, with the line that it has drawn. */
export function drawTouch(
  context: Context,
  placement: Placement,
  points: Array<Point<'input'>>,
  progress = 1,
): void {
  const { screen, box } = placement;
  const path = points.map((at) => inputToView(at, screen, box));
  const along = progress * (path.length - 1);
  const [from, to] = [path[Math.floor(along)], path[Math.ceil(along)]];
  if (!from || !to) return;
  const finger = { x: from.x + (to.x - from.x) * (along % 1), y: from.y + (to.y - from.y) * (along % 1) };
  const lineWidth = lineWidthOf(placement);
  Object.assign(context, {
    lineWidth,
    lineCap: 'round',
    strokeStyle: markColour,
    fillStyle: `${markColour}66`,
  });
  context.beginPath();
  for (const { x, y } of [...path.slice(0, Math.floor(along) + 1), finger])
    context.lineTo(box.left + x, box.top + y);
  context.stroke();
  context.beginPath();
  context.arc(box.left + finger.x, box.top + finger.y, 8 * lineWidth, 0, 2 * Math.PI);
  context.fill();
  context.stroke();
}

export function drawOutlines(context: Context, placement: Placement, outlines: Bounds[]): void {
  Object.assign(context, { lineWidth: lineWidthOf(placement), strokeStyle: markColour });
  for (const bounds of outlines) context.strokeRect(...rectangleOf(bounds, placement));
}

/** Dims the screen around what a step aims at. Nothing is drawn on it, so that its label can be read. */
export function drawSpotlight(context: Context, placement: Placement, targets: ResolvedTarget[]): void {
  const { screen, box } = placement;
  const points = targets.map(({ conversion }) => conversion.input);
  if (!points[0] || points.length > 1) return drawTouch(context, placement, points);
  const bounds = targets[0]?.by === 'tree' && targets[0].node?.bounds;
  const { x, y } = inputToView(points[0], screen, box);
  const [left, top, width, height] = bounds
    ? rectangleOf(bounds, placement)
    : [box.left + x, box.top + y, 0, 0];
  const unit = Math.max(box.width, box.height) / 1000;
  const room = (bounds ? 12 : 54) * unit;
  const [whole, lit] = [new Path2D(), new Path2D()];
  whole.rect(box.left, box.top, box.width, box.height);
  lit.roundRect(left - room, top - room, width + 2 * room, height + 2 * room, room);
  context.save();
  context.clip(whole);
  whole.addPath(lit);
  Object.assign(context, { fillStyle: '#0006', strokeStyle: markColour, lineWidth: 4 * unit });
  context.fill(whole, 'evenodd');
  context.stroke(lit);
  context.restore();
}

export function drawCovers(context: Context, placement: Placement, covers: Bounds[]): void {
  context.fillStyle = '#000';
  for (const bounds of covers) context.fillRect(...rectangleOf(bounds, placement));
}

export function wrap(context: Context, text: string, width: number): string[] {
  const lines = [''];
  const fits = (line: string): boolean => context.measureText(line.trimEnd()).width <= width;
  // Chinese and Japanese have no spaces to break at, and an address may be wider than a line.
  for (const word of text.match(/\S+\s*/g) ?? []) {
    for (const piece of fits(word) ? [word] : Array.from(word)) {
      if (fits(lines.at(-1) + piece)) lines.push((lines.pop() ?? '') + piece);
      else lines.push(piece);
    }
  }
  return lines.map((line) => line.trim());
}

/** Centred in the box, and smaller when it is long. What still does not fit ends in an ellipsis. */
export function drawCaption(context: Context, box: Rectangle, text: string, colour = '#f2f4f8'): void {
  const margin = 16;
  let [lines, lineHeight] = [[text], 0];
  for (const size of [28, 24, 20]) {
    context.font = `500 ${size}px system-ui, sans-serif`;
    [lines, lineHeight] = [wrap(context, text, box.width - 2 * margin), Math.round(size * 1.25)];
    if (lines.length * lineHeight <= box.height - margin) break;
  }
  const shown = lines.slice(0, Math.floor((box.height - margin) / lineHeight));
  if (shown.length < lines.length) shown.push(`${shown.pop()?.slice(0, -1)}…`);
  Object.assign(context, { fillStyle: colour, textAlign: 'center', textBaseline: 'middle' });
  const firstMiddle = box.top + (box.height - (shown.length - 1) * lineHeight) / 2;
  shown.forEach((line, index) =>
    context.fillText(line, box.left + box.width / 2, firstMiddle + index * lineHeight),
  );
}
