/** Between input pixels and anything that shows the whole display: the stage, a video frame, a picture. */
import { clamp, nearestPixel } from './bounds';
import { fitInside, ratio, scaleSize, type Rectangle } from './sizes';
import { point, type Bounds, type DisplayGeometry, type Point, type Size } from './spaces';

/** A view point is measured from the picture's top left corner. One beyond its edge gives the edge pixel. */
export function viewToInput({ x, y }: Point<'view'>, view: Size, screen: Size): Point<'input'> {
  const factor = ratio(view, screen);
  return nearestPixel(x * factor.x, y * factor.y, screen);
}

export function inputToView({ x, y }: Point<'input'>, screen: Size, view: Size): Point<'view'> {
  const factor = ratio(screen, view);
  return point('view', x * factor.x, y * factor.y);
}

export function boundsToView([left, top, right, bottom]: Bounds, screen: Size, view: Size): Rectangle {
  const { x, y } = ratio(screen, view);
  return {
    left: left * x,
    top: top * y,
    width: Math.max(0, right - left) * x,
    height: Math.max(0, bottom - top) * y,
  };
}

/** The part of a video frame that shows the display. Its sizes are rounded to 8, so its shape is not the display's. */
export function videoContent(
  video: Size,
  { input, letterboxed }: Pick<DisplayGeometry, 'input' | 'letterboxed'>,
): Rectangle {
  // A frame from before a turn has no part that shows the display as it is now.
  const isTurned = video.width > video.height !== input.width > input.height;
  const { width, height } = letterboxed && !isTurned ? scaleSize(fitInside(input, video), 1) : video;
  return { left: (video.width - width) >> 1, top: (video.height - height) >> 1, width, height };
}

/** The whole pixel of a video frame, or of any picture of the display, that shows an input pixel. */
export function inputToVideo(
  { x, y }: Point<'input'>,
  screen: Size,
  video: Size | Rectangle,
): Point<'video'> {
  const factor = ratio(screen, video);
  const { left, top } = { left: 0, top: 0, ...video };
  return point(
    'video',
    left + clamp(Math.round(x * factor.x), 0, video.width - 1),
    top + clamp(Math.round(y * factor.y), 0, video.height - 1),
  );
}

/** The whole pixels of a picture that a rectangle touches. */
export function pixelsOf({ left, top, width, height }: Rectangle, picture: Size): Bounds {
  const x = (value: number): number => clamp(value, 0, picture.width);
  const y = (value: number): number => clamp(value, 0, picture.height);
  return [x(Math.floor(left)), y(Math.floor(top)), x(Math.ceil(left + width)), y(Math.ceil(top + height))];
}
