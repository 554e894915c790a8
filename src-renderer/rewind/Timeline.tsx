import { ChevronLeft, ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { monotonicNow } from '@shared/clock';
import { describeIncident } from '@shared/logs';
import { type Mark, rewindMs } from '@shared/rewind';
import { describeToast } from '@shared/tree/sources';
import { useWorkspace } from '../shell/workspace';
import { useStage, type StageState } from '../stage/store';
import { Button, IconButton, useNow } from '../ui';
import { backToLive, chooseMark, clockOf, displayKey, endScrub, scrubTo, useRewind } from './store';

const stepMs = 100;
/** Each tick repaints the window, even on a still screen. */
const tickMs = 3000;
const none: Mark[] = [];

function wordsOf(mark: Mark): string {
  if (mark.kind === 'step') return mark.caption;
  if (mark.kind === 'toast') return describeToast(mark.text);
  return mark.kind === 'tree' ? 'Tree read' : describeIncident(mark.incident);
}

/** Chooses the step or incident before or after the moment shown. */
export function chooseNeighbour(direction: -1 | 1): void {
  const { reader, at, marks } = useRewind.getState();
  const { device, display } = useWorkspace.getState();
  const all = (reader?.clip.marks ?? marks[displayKey(device, display)] ?? none).filter(
    ({ kind }) => kind !== 'tree',
  );
  const from = at ?? Infinity;
  const mark = direction < 0 ? all.findLast((each) => each.at < from) : all.find((each) => each.at > from);
  if (mark) chooseMark(mark, wordsOf(mark));
  else if (direction > 0) backToLive();
}

/** What the picture is, while it is not rewound. */
function stateOfPicture({ frozen, video, videoSize }: StageState): string {
  if (frozen) return 'Stored';
  if (video.mode === 'waiting') return 'Offline';
  return videoSize ? 'Live' : 'Waiting';
}

export function Timeline(): ReactNode {
  const key = useWorkspace(({ device, display }) => displayKey(device, display));
  const live = useRewind((state) => state.marks[key] ?? none);
  const clip = useRewind((state) => state.reader?.clip);
  const at = useRewind((state) => state.at);
  const chosen = useRewind((state) => state.chosen?.id);
  const present = useStage(stateOfPicture);
  // With nothing to move along, an idle window stays idle.
  const now = useNow(tickMs, !clip && live.length > 0);
  const end = clip?.to ?? Math.max(now, live.at(-1)?.at ?? 0);
  const marks = (clip?.marks ?? live).filter((mark) => mark.at >= end - rewindMs);
  const place = (time: number): string => `${Math.max(0, 100 - (100 * (end - time)) / rewindMs)}%`;
  const offset = at === null || !clip ? 0 : at - clip.to;
  const ago = `${(-offset / 1000).toFixed(1)} s`;
  const scrub = (value: number): void => {
    if (value === 0) return backToLive();
    scrubTo(clip ? Math.max(clip.from, clip.to + value) : monotonicNow() + value);
  };
  const missing = clip ? [{ from: 0, to: clip.from }, ...clip.gaps] : [];

  return (
    <fieldset className="row rewind" aria-label="Rewind" data-past={at !== null}>
      <IconButton
        small
        icon={ChevronLeft}
        label="Previous tap"
        disabled={!marks.some((mark) => mark.kind !== 'tree' && mark.at < (at ?? Infinity))}
        onClick={() => chooseNeighbour(-1)}
      />
      <div className="rewind-track">
        <input
          type="range"
          aria-label="Rewind the last two minutes"
          aria-valuetext={at === null ? present : `${ago} earlier`}
          title="Drag to see the last two minutes. Nothing is sent to the phone."
          min={-rewindMs}
          max={0}
          step={stepMs}
          value={offset}
          onChange={({ target }) => scrub(target.valueAsNumber)}
          onPointerUp={endScrub}
          onKeyUp={endScrub}
        />
        <div className="rewind-marks">
          {missing.map(({ from, to }) => (
            <span key={`${from} ${to}`} style={{ left: place(from), right: `calc(100% - ${place(to)})` }} />
          ))}
          {marks.map((mark) => {
            const label = `${clockOf(mark.at)} ${wordsOf(mark)}`;
            return (
              <button
                key={mark.id}
                type="button"
                tabIndex={-1}
                style={{ left: place(mark.at) }}
                data-kind={mark.kind === 'step' && mark.tool ? 'foreign' : mark.kind}
                title={label}
                aria-label={label}
                aria-pressed={mark.id === chosen}
                onClick={() => chooseMark(mark, wordsOf(mark))}
              />
            );
          })}
        </div>
      </div>
      <IconButton
        small
        icon={ChevronRight}
        label="Next tap"
        disabled={at === null}
        onClick={() => chooseNeighbour(1)}
      />
      <Button
        small
        variant="quiet"
        className="rewind-time"
        title="Go to the live picture"
        disabled={at === null}
        data-testid="picture-state"
        onClick={backToLive}
      >
        {at === null ? present : `−${ago}`}
      </Button>
    </fieldset>
  );
}
