import { EyeOff, Square, Undo2 } from 'lucide-react';
import { type PointerEvent, type ReactNode, useState } from 'react';
import { area, wholeScreen } from '@shared/geometry/bounds';
import { type Bounds, type Point } from '@shared/geometry/spaces';
import type { Veil } from '@shared/rewind';
import { boxOf } from '../coordinates/measure/ruler';
import { MarkedPicture } from '../stage/MarkedPicture';
import { pixelAt } from '../stage/pointer';
import { Button, IconButton, Segmented, Spinner, useImageUrl } from '../ui';
import type { Draft, Marking } from './draft';
import { coversAt } from './media';
import { Preview } from './Preview';
import { edit, trim } from './store';

const tools = [
  { value: 'outline', label: 'Mark', icon: Square },
  { value: 'cover', label: 'Cover', icon: EyeOff },
] as const;

const hints = {
  outline: 'Drag on the picture to mark what is wrong.',
  cover: 'Drag over anything private. It is black in every picture and in the video, wherever it moves.',
};

/** In square pixels. A click draws nothing. */
const smallestBox = 100;

function between(a: Point<'input'>, b: Point<'input'>): Bounds {
  return boxOf({ from: [a.x, a.y], to: [b.x, b.y] });
}

export function Boxes({ markings }: { markings: Array<Omit<Marking, 'at'>> }): ReactNode {
  return markings.map(({ kind, bounds: [left, top, right, bottom] }, index) => (
    <rect key={index} data-kind={kind} x={left} y={top} width={right - left} height={bottom - top} />
  ));
}

function Trimmer({ draft, edge, label }: { draft: Draft; edge: 'from' | 'to'; label: string }): ReactNode {
  const { from, to } = draft.reader.clip;
  const seconds = `${((draft[edge] - from) / 1000).toFixed(1)} s`;
  // Counted back from the end, so that a step of the slider can reach it exactly.
  return (
    <label className="row bugs-trim">
      <span>{label}</span>
      <input
        className="grow"
        type="range"
        aria-label={label}
        aria-valuetext={seconds}
        min={Math.floor((from - to) / 100) * 100}
        max={0}
        step={100}
        value={draft[edge] - to}
        onChange={({ target }) => trim(edge, to + target.valueAsNumber)}
      />
      <span className="hint">{seconds}</span>
    </label>
  );
}

export interface Veiled {
  draft: Draft;
  veils: Veil[];
}

export interface Shown {
  draft: Draft;
  /** `screen`, `video`, or the id of a step. */
  shown: string;
  onShow: (shown: string) => void;
}

const media = { screen: 'Screen', video: 'Video' };

export function ScreenMarker({ draft, shown, onShow, veils }: Shown & Veiled): ReactNode {
  return (
    <div className="stack bugs-screen">
      <Segmented label="What is shown" value={shown} options={media} onChange={onShow} />
      {shown === 'screen' ? (
        <Marker draft={draft} veils={veils} />
      ) : (
        <>
          <div className="well bugs-picture">
            <Preview key={shown} draft={draft} shown={shown} />
          </div>
          <p className="hint">This is what will be saved.</p>
        </>
      )}
      <Trimmer draft={draft} edge="from" label="Start" />
      <Trimmer draft={draft} edge="to" label="End" />
    </div>
  );
}

function Marker({ draft, veils }: Veiled): ReactNode {
  const [kind, setKind] = useState<Marking['kind']>('outline');
  const [drag, setDrag] = useState<{ start: Point<'input'>; bounds: Bounds } | null>(null);
  const shown = draft.glimpse ?? draft.screen?.observation;
  const url = useImageUrl(shown?.picture?.bytes);
  const screen = shown?.geometry.input;
  const at = shown?.picture?.capturedAt ?? 0;
  const pointOf = (event: PointerEvent): Point<'input'> => {
    // A drag may begin beside the picture.
    const image = event.currentTarget.firstElementChild ?? event.currentTarget;
    return pixelAt(image, event, screen ?? image.getBoundingClientRect());
  };
  const begin = (event: PointerEvent): void => {
    // Marks belong on the screen at the end. A cover holds for every picture.
    if (draft.glimpse && kind === 'outline') return edit({ glimpse: null });
    event.currentTarget.setPointerCapture(event.pointerId);
    setDrag({ start: pointOf(event), bounds: between(pointOf(event), pointOf(event)) });
  };
  const finish = (event: PointerEvent): void => {
    const bounds = drag && between(drag.start, pointOf(event));
    if (bounds && area(bounds) > smallestBox) edit({ markings: [...draft.markings, { kind, bounds, at }] });
    setDrag(null);
  };
  const covers = shown ? (coversAt(draft, veils, at) ?? [wholeScreen(shown.geometry.input)]) : [];
  const markings = [
    ...covers.map((bounds) => ({ kind: 'cover' as const, bounds })),
    ...draft.markings.filter((each) => each.kind === 'outline'),
    ...(drag ? [{ kind, bounds: drag.bounds }] : []),
  ];

  return (
    <>
      <div className="row">
        <Segmented label="Drawing tool" value={kind} options={tools} onChange={setKind} />
        <span className="grow">
          {draft.glimpse && (
            <Button small onClick={() => edit({ glimpse: null })}>
              Show the end
            </Button>
          )}
        </span>
        <IconButton
          icon={Undo2}
          label="Remove the last box"
          disabled={draft.markings.length === 0}
          onClick={() => edit({ markings: draft.markings.slice(0, -1) })}
        />
      </div>
      <div className="well bugs-picture">
        {screen && url ? (
          <MarkedPicture
            url={url}
            screen={screen}

            aria-label="The screen to mark"
            onPointerDown={begin}
            onPointerMove={(event) =>
              drag && setDrag({ ...drag, bounds: between(drag.start, pointOf(event)) })
            }
            onPointerUp={finish}
          >
            <Boxes markings={markings.filter((each) => !draft.glimpse || each.kind === 'cover')} />
          </MarkedPicture>
        ) : draft.loading > 0 ? (
          <Spinner size={20} />
        ) : (
          <p className="muted">There is no picture of this moment.</p>
        )}
      </div>
      <p className="hint">{hints[kind]}</p>
    </>
  );
}
