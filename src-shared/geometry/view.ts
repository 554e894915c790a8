/** Between input pixels and anything that shows the whole display: the stage, a video frame, a picture. */
import { clamp, nearestPixel } from './bounds';
import { ratio, type Rectangle } from './sizes';
import { point, type Bounds, type Point, type Size } from './spaces';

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

/** The whole pixel of a video frame, or of any picture of the display, that shows an input pixel. */
export function inputToVideo({ x, y }: Point<'input'>, screen: Size, video: Size): Point<'video'> {
  const factor = ratio(screen, video);
  return point(
    'video',
    clamp(Math.round(x * factor.x), 0, video.width - 1),
    clamp(Math.round(y * factor.y), 0, video.height - 1),
  );
}

export function videoToInput({ x, y }: Point<'video'>, video: Size, screen: Size): Point<'input'> {
  const factor = ratio(video, screen);
  return nearestPixel(x * factor.x, y * factor.y, screen);
}
