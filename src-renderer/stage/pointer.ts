import { logged } from '@shared/failures';
import { point, type Conversion, type Point, type Size } from '@shared/geometry/spaces';
import { traceViewPoint } from '@shared/geometry/trace';
import { viewToInput } from '@shared/geometry/view';
import { colourOf, samplePixels, shownSize } from './pixels';
import { setPointer, useStage } from './store';

export interface ClientPosition {
  clientX: number;
  clientY: number;
}

/** The one conversion of a pointer position, used by the readout and by the touch alike. */
export function convertPointer(picture: Element, { clientX, clientY }: ClientPosition): Conversion | null {
  const { geometry } = useStage.getState();
  if (!geometry) return null;
  const { left, top, width, height } = picture.getBoundingClientRect();
  const frame = { view: { width, height }, video: shownSize() ?? geometry.input, geometry };
  return traceViewPoint(point('view', clientX - left, clientY - top), frame);
}

/** The pixel under the pointer, in an element that shows the whole of a screen. */
export function pixelAt(
  picture: Element,
  { clientX, clientY }: ClientPosition,
  screen: Size,
): Point<'input'> {
  const box = picture.getBoundingClientRect();
  return viewToInput(point('view', clientX - box.left, clientY - box.top), box, screen);
}

let sampling = false;

/** One sample at a time: a fast pointer skips to where it is now. */
async function sampleColour(): Promise<void> {
  const asked = useStage.getState().pointer;
  if (sampling || !asked) return;
  sampling = true;
  const pixels = await samplePixels(asked.conversion.input, 0).catch(
    logged('read the colour under the pointer', null),
  );
  sampling = false;
  const { pointer } = useStage.getState();
  if (!pointer) return;
  setPointer({ ...pointer, colour: pixels && colourOf(pixels) });
  if (pointer.conversion !== asked.conversion) await sampleColour();
}

export function followPointer(picture: Element, position: ClientPosition): void {
  const conversion = convertPointer(picture, position);
  setPointer(conversion && { conversion, colour: useStage.getState().pointer?.colour ?? null });
  void sampleColour();
}
