import { Crosshair, Pin } from 'lucide-react';
import { useEffect, useId, useState, type ReactNode } from 'react';
import { inputToCss } from '@shared/geometry/css';
import type { Conversion, Point, Space } from '@shared/geometry/spaces';
import { formatStageValue } from '@shared/geometry/trace';
import { cssSpaceAt } from '@shared/tree/web/pages';
import { useInspector, useStale } from '../inspector/store';
import { type StageMode } from '../shell/feature';
import { exactColourAt, isLossless } from '../stage/pixels';
import { useStage, type StageState } from '../stage/store';
import { attempt, copy, IconButton, PlainButton, useWindowEvent } from '../ui';
import { openTrace } from './store';

const meanings: Partial<Record<Space, string>> = {
  view: 'Pixels of this window, from the corner of the picture.',
  video: 'Pixels of the video, which is often smaller than the screen.',
  input: 'The screen’s own pixels. Taps, element bounds, Appium and “adb shell input” use these.',
  dp: 'Density-independent pixels, as in layouts and designs.',
  unit: 'Fractions of the screen, from 0 to 1. MCP and HTTP use these.',
  panel:
    'Pixels of the physical glass, held upright. They differ on a turned screen and under a size override.',
};

const hints: Record<StageMode, string> = {
  drive: 'Click to tap, drag to swipe, and type. A right click is Back.',
  inspect: 'Click an element to see its attributes and selectors.',
  measure: 'Click to read a pixel and its exact colour, and drag to measure a distance.',
  watch: 'Taps from other tools are drawn on the picture. Your clicks and keys do not reach the phone.',
};

type HeldPointer = Pick<StageState, 'pointer'> & { pinned: boolean };

/**
 * The pointer has to leave the picture to reach the readout, so the readout then goes back to the point
 * that was last clicked, or stays on the last one seen.
 */
function useHeldPointer(): HeldPointer {
  const live = useStage((stage) => stage.pointer);
  const [held, setHeld] = useState<HeldPointer>({ pointer: null, pinned: false });
  const pin = (): void => {
    const { pointer } = useStage.getState();
    if (pointer) setHeld({ pointer, pinned: true });
  };
  useWindowEvent('pointerup', pin, true);
  useEffect(
    () =>
      useStage.subscribe(({ pointer }, before) => {
        const seen = pointer ?? before.pointer;
        if (!seen || pointer === before.pointer) return;
        // The colour of a clicked point can arrive after the click.
        setHeld((now) =>
          now.pinned && now.pointer?.conversion !== seen.conversion ? now : { ...now, pointer: seen },
        );
      }),
    [],
  );
  return live ? { pointer: live, pinned: false } : held;
}

interface ValueProps {
  space: string;
  /** Shown while the value is pointed at. */
  meaning: string;
  detail: string;
  run: () => unknown;
  children: ReactNode;
}

function Value({ space, meaning, detail, run, children }: ValueProps): ReactNode {
  const id = useId();
  return (
    <PlainButton data-space={space} aria-describedby={id} run={run}>
      {children}
      <span id={id} className="floating" role="tooltip" aria-hidden>
        {meaning} <span className="hint">{detail}</span>
      </span>
    </PlainButton>
  );
}

/** Video shifts colours, so a click, on the picture or on this value, reads the pixel from a screenshot. */
function Colour({ conversion, colour }: NonNullable<StageState['pointer']>): ReactNode {
  const stored = useStage(({ frozen }) => frozen?.observation.picture ?? null);
  const [read, setRead] = useState<{ conversion: Conversion; colour: string } | null>(null);
  const readExactly = async (at: Conversion): Promise<string> => {
    const exact = await exactColourAt(at.input);
    setRead({ conversion: at, colour: exact });
    return exact;
  };
  const onClick = (): void => {
    const { pointer, frozen, mode } = useStage.getState();
    // In Drive mode the click itself changes the screen.
    if (pointer && !frozen && (mode === 'measure' || mode === 'inspect'))
      attempt(() => readExactly(pointer.conversion));
  };
  useWindowEvent('pointerup', onClick, true);

  const exact = read?.conversion === conversion ? read.colour : stored && isLossless(stored) ? colour : null;
  const shown = exact ?? colour;
  if (!shown) return null;
  const rough = stored ? 'from a compressed picture' : 'from the video';
  return (
    <Value
      space="colour"
      meaning={
        exact ? 'The exact colour, from a screenshot.' : `The colour ${rough}, which can be a few shades off.`
      }
      detail={exact || stored ? 'Click to copy.' : 'Click to read and copy the exact one.'}
      run={async () => copy(exact ?? (stored ? shown : await readExactly(conversion)))}
    >
      <span className="coordinates-colour" style={{ background: shown }} /> <code>{shown}</code>
      {!exact && <span className="muted">{stored ? 'roughly' : 'in video'}</span>}
    </Value>
  );
}

/** Only over a web page that has been read, and while its tree still holds. */
function CssValue({ at }: { at: Point<'input'> }): ReactNode {
  const tree = useInspector((state) => state.tree);
  const stale = useStale();
  const space = tree && !stale ? cssSpaceAt(tree, at) : null;
  if (!space) return null;
  const { x, y } = inputToCss(at, space);
  const value = formatStageValue({ space: 'css', value: [x, y] });
  return (
    <Value
      space="css"
      meaning={`CSS pixels of the ${space.frames.length > 0 ? 'frame' : 'page'}, as clientX, clientY and getBoundingClientRect give them.`}
      detail="“Explain this point” shows how it is worked out. Click to copy."
      run={() => copy(value)}
    >
      <span className="muted">css</span> <code>{value}</code>
    </Value>
  );
}

function PointReadout(): ReactNode {
  const { pointer, pinned } = useHeldPointer();
  const hint = useStage(({ geometry, mode }) => geometry && hints[mode]);
  if (!pointer) {
    return (
      <section className="row coordinates-readout muted" aria-label="Readout">
        <Crosshair size={13} aria-hidden />
        {hint ?? 'Point at a phone’s picture, and its coordinates show here.'}
      </section>
    );
  }
  const { conversion } = pointer;
  const { x, y } = conversion.input;
  return (
    <section className="row coordinates-readout" aria-label="Readout">
      <IconButton
        small
        icon={pinned ? Pin : Crosshair}
        label="Explain this point"
        onClick={() => openTrace({ title: `Point ${x},${y}`, conversion })}
      />
      {conversion.stages.map((stage) => (
        <Value
          key={stage.space}
          space={stage.space}
          meaning={meanings[stage.space] ?? stage.label}
          detail={`${stage.formula}. Click to copy.`}
          run={() => copy(formatStageValue(stage))}
        >
          <span className="muted">{stage.space}</span> <code>{formatStageValue(stage)}</code>
        </Value>
      ))}
      <CssValue at={conversion.input} />
      <Colour {...pointer} />
    </section>
  );
}

/** A held point is void on another screen, so each screen gets a readout of its own. */
export function Readout(): ReactNode {
  const screen = useStage(
    ({ geometry, frozen }) => `${geometry?.displayId} ${geometry?.epoch} ${frozen?.observation.id}`,
  );
  return <PointReadout key={screen} />;
}
