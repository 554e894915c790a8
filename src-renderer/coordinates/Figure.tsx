import { useId, useState, type ReactNode } from 'react';
import { isModelSpace, layOutBeyond, layOutFigure } from '@shared/geometry/figure';
import type { Pair } from '@shared/geometry/offset/mapping';
import { type Rectangle, scaleSize } from '@shared/geometry/sizes';
import type { DisplayGeometry, ModelImage, Size, Space } from '@shared/geometry/spaces';
import type { Observation } from '@shared/observation';
import { Dialog } from '../ui';
import { Canvas } from '../stage/shapes';
import { usePicture } from './use-picture';

interface FigureProps {
  space: Space;
  image?: ModelImage;
  geometry: DisplayGeometry;
  observation: Observation | null;
  caption: string;
  /** Points that must be in the drawing, even when they are off the screen. */
  holding?: Pair[];
  /** Marks, in input pixels. */
  children: ReactNode;
}

/** It grows with the window. */
function smallRoom(): Size {
  const scale = Math.max(1, Math.min(innerWidth / 1280, innerHeight / 720));
  return scaleSize({ width: 150, height: 250 }, scale);
}

function place({ left, top, width, height }: Rectangle): Record<string, number> {
  return { x: left, y: top, width, height };
}

function Drawing({
  space,
  image,
  geometry,
  caption,
  holding = [],
  children,
  url,
  room,
}: FigureProps & { url?: string; room: Size }): ReactNode {
  const { frame, content, screen, degrees } =
    space === 'input'
      ? layOutBeyond(geometry.input, holding, room)
      : layOutFigure(space, image, geometry, room);
  const clip = useId();
  const turn = `rotate(${degrees} ${frame.width / 2} ${frame.height / 2})`;
  return (
    <svg
      className="coordinates-drawing"
      width={frame.width}
      height={frame.height}
      data-space={space}
      aria-label={caption}
    >
      <clipPath id={clip}>
        <rect {...place(content)} />
      </clipPath>
      <rect
        className={isModelSpace(space) ? 'padding' : space === 'input' ? 'beyond' : 'unlit'}
        width="100%"
        height="100%"
      />
      <rect className="content" data-name="content" {...place(content)} />
      <g clipPath={`url(#${clip})`}>
        {url && <image href={url} {...place(screen)} transform={turn} preserveAspectRatio="none" />}
      </g>
      <g transform={`${turn} translate(${screen.left} ${screen.top})`}>
        <Canvas value={{ screen: geometry.input, view: screen }}>{children}</Canvas>
      </g>
    </svg>
  );
}

/** The screen as one space holds it: shrunk, cropped and padded for a model, or turned onto the panel. */
export function Figure(props: FigureProps): ReactNode {
  const { url, live } = usePicture(props.observation, props.geometry.input);
  const [enlarged, setEnlarged] = useState<Size | null>(null);
  return (
    <figure className="coordinates-figure">
      <button
        type="button"
        aria-label="Enlarge the drawing"
        onClick={() => setEnlarged({ width: innerWidth - 160, height: innerHeight - 140 })}
      >
        <Drawing {...props} url={url} room={smallRoom()} />
      </button>
      <figcaption className="hint">
        {props.caption}
        {url && live && ' (current screen)'}
      </figcaption>
      {enlarged && (
        <Dialog title={props.caption} className="coordinates-enlarged" onClose={() => setEnlarged(null)}>
          <Drawing {...props} url={url} room={enlarged} />
        </Dialog>
      )}
    </figure>
  );
}
