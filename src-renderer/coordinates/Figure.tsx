import { useId, type ReactNode } from 'react';
import { isModelSpace, layOutFigure } from '@shared/geometry/figure';
import type { Rectangle } from '@shared/geometry/sizes';
import type { DisplayGeometry, ModelImage, Space } from '@shared/geometry/spaces';
import type { Observation } from '@shared/observation';
import { Canvas } from './shapes';
import { usePicture } from './use-picture';

interface FigureProps {
  space: Space;
  image?: ModelImage;
  geometry: DisplayGeometry;
  observation: Observation | null;
  caption: string;
  /** Marks, in input pixels. */
  children: ReactNode;
}

const room = { width: 150, height: 250 };

function place({ left, top, width, height }: Rectangle): Record<string, number> {
  return { x: left, y: top, width, height };
}

/** The screen as one space holds it: shrunk, cropped and padded for a model, or turned onto the panel. */
export function Figure({ space, image, geometry, observation, caption, children }: FigureProps): ReactNode {
  const { frame, content, screen, degrees } = layOutFigure(space, image, geometry, room);
  const { url, live } = usePicture(observation, geometry.input);
  const clip = useId();
  const turn = `rotate(${degrees} ${frame.width / 2} ${frame.height / 2})`;
  return (
    <figure className="coordinates-figure" style={{ width: room.width }}>
      <svg
        className="marks"
        width={frame.width}
        height={frame.height}
        data-space={space}
        aria-label={caption}
      >
        <clipPath id={clip}>
          <rect {...place(content)} />
        </clipPath>
        <rect className={isModelSpace(space) ? 'padding' : 'unlit'} width="100%" height="100%" />
        <rect className="content" data-name="content" {...place(content)} />
        <g clipPath={`url(#${clip})`}>
          {url && <image href={url} {...place(screen)} transform={turn} preserveAspectRatio="none" />}
        </g>
        <g transform={`${turn} translate(${screen.left} ${screen.top})`}>
          <Canvas value={{ screen: geometry.input, view: screen }}>{children}</Canvas>
        </g>
      </svg>
      <figcaption className="hint">
        {caption}
        {url && live && ', on the screen as it is now'}
      </figcaption>
    </figure>
  );
}
