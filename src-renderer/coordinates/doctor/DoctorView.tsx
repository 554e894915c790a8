import { Copy, MousePointerClick, SlidersHorizontal, Stethoscope, Trash2 } from 'lucide-react';
import { useDeferredValue, useEffect, useMemo, useState, type ReactNode } from 'react';
import { listDisplays } from '@shared/commands/devices';
import type { DisplayInfo } from '@shared/devices';
import type { OffsetFacts } from '@shared/geometry/offset/cause';
import { describeDiagnosis, diagnoseOffset } from '@shared/geometry/offset/doctor';
import { defaultNoise } from '@shared/geometry/offset/fit';
import { readPairs } from '@shared/geometry/offset/read-pairs';
import { formatSize, sameSize, turnSize } from '@shared/geometry/sizes';
import type { DisplayGeometry, Size } from '@shared/geometry/spaces';
import { call } from '../../bridge';
import { useWorkspace } from '../../shell/workspace';
import { useStage } from '../../stage/store';
import { attempt, Button, copy, EmptyState, ErrorNotice, Field, IconButton, Notice, Select } from '../../ui';
import { Figure } from '../Figure';
import { withScreen } from '../recent';
import { geometryOf, screenAdvice, ScreenFields } from '../ScreenFields';
import { sendToDoctor, useCoordinates } from '../store';
import { DoctorMarks } from './DoctorMarks';
import { Findings } from './Findings';
import { clearDoctor, startMarking, useDoctor } from './store';

const { setState } = useDoctor;
/** One pixel of the stage is several of the phone's, so a click is rougher than a logged point. */
const markedNoise = 10;
const example = '200,400 -> 200,375\n900,1000 -> 900,938';
const tones = { none: 'success', cause: 'accent', tie: 'warning', unexplained: 'warning' } as const;

/** Undefined while they are not known. */
function useOtherDisplays(): Size[] | undefined {
  const { device, display } = useWorkspace();
  const [listed, setListed] = useState<{ device: string; displays: DisplayInfo[] } | null>(null);
  useEffect(() => {
    // The doctor tries common sizes when the list cannot be had.
    if (device)
      call(listDisplays, {}).then(
        (displays) => setListed({ device, displays }),
        () => {},
      );
  }, [device]);
  const displays = listed?.device === device ? listed.displays : undefined;
  return useMemo(
    () => displays?.filter(({ id }) => id !== display).map(({ size }) => size),
    [displays, display],
  );
}

function deviceFacts({ panel, rotation, systemAreas }: DisplayGeometry): Partial<OffsetFacts> {
  return { panel: turnSize(panel, rotation), systemAreas };
}

export function DoctorView(): ReactNode {
  const { text, markedOn, modelImage, screen, noise, marking } = useDoctor();
  const shown = useStage((state) => state.geometry);
  const frozen = useStage((state) => state.frozen);
  const video = useStage((state) => state.videoSize);
  const recent = useCoordinates((state) => state.recent);
  const otherDisplays = useOtherDisplays();
  const [optionsOpen, setOptionsOpen] = useState(false);
  const base = markedOn ?? shown;
  const geometry = useMemo(() => geometryOf(screen, base), [screen, base]);
  const usualNoise = markedOn ? markedNoise : defaultNoise;
  const settledText = useDeferredValue(text);

  const result = useMemo(() => {
    if (settledText.trim() === '' || !geometry) return null;
    // A typed size may be another phone's, and a dropped picture has no density and tells nothing of its device.
    const known =
      screen.size.trim() === '' && base?.density
        ? { ...deviceFacts(base), ...(frozen ? {} : { video, otherDisplays }) }
        : {};
    try {
      const pairs = readPairs(settledText);
      const facts = {
        ...known,
        modelImage,
        screen: geometry.input,
        density: geometry.density,
        noise: noise === '' ? usualNoise : Math.abs(Number(noise)),
      };
      return { outcome: { pairs, geometry, diagnosis: diagnoseOffset(pairs, facts) } };
    } catch (error) {
      return { error };
    }
  }, [settledText, geometry, screen.size, base, frozen, video, otherDisplays, modelImage, noise, usualNoise]);
  const outcome = result?.outcome ?? null;
  useEffect(() => setState({ outcome }), [outcome]);

  const next = outcome?.diagnosis.nextPoint;
  const failedFirst = recent.toSorted((a, b) => Number(b.failed) - Number(a.failed));
  return (
    <>
      <div className="row">
        <Button
          icon={MousePointerClick}
          variant="primary"
          disabled={!shown || marking !== null}
          onClick={() => startMarking()}
        >
          Mark a miss
        </Button>
        <Select
          className="grow"
          label="A step that missed"
          value=""
          disabled={recent.length === 0}
          options={[
            { value: '', label: 'Pick a step…' },
            ...failedFirst.map(({ id, title, failed }) => ({
              value: id,
              label: failed ? `${title} (failed)` : title,
            })),
          ]}
          onChange={(id) => {
            const touch = recent.find((each) => each.id === id);
            if (touch) attempt(async () => sendToDoctor(await withScreen(touch)));
          }}
        />
        <IconButton
          icon={SlidersHorizontal}
          label="Screen and noise"
          pressed={optionsOpen}
          onClick={() => setOptionsOpen(!optionsOpen)}
        />
        <IconButton
          icon={Copy}
          label="Copy the diagnosis"
          disabled={!outcome}
          onClick={() =>
            outcome &&
            copy(
              `Screen ${formatSize(outcome.geometry.input)}\n${text.trim()}\n\n${describeDiagnosis(outcome.diagnosis)}`,
              'the diagnosis',
            )
          }
        />
        <IconButton icon={Trash2} label="Clear the pairs" disabled={text === ''} onClick={clearDoctor} />
      </div>
      {(optionsOpen || !shown || !geometry) && (
        <div className="coordinates-fields">
          <ScreenFields value={screen} shown={base} onChange={(typed) => setState({ screen: typed })} />
          <Field label="Noise, ± px">
            <input
              type="number"
              min={0}
              max={500}
              placeholder={String(usualNoise)}
              value={noise}
              onChange={({ target }) => setState({ noise: target.value })}
            />
          </Field>
        </div>
      )}
      <textarea
        className="mono"
        rows={2}
        aria-label="Pairs of points"
        placeholder={'Or paste pairs, one on a line: intended -> actual\n540,2380 -> lost'}
        spellCheck={false}
        value={text}
        onChange={({ target }) =>
          setState({
            text: target.value,
            selected: null,
            ...(target.value.trim() === '' ? { markedOn: null, modelImage: null } : {}),
          })
        }
      />
      {!geometry && <Notice tone="warning">{screenAdvice}</Notice>}
      {result && !outcome && <ErrorNotice error={result.error} />}
      {outcome && (
        <div className="coordinates-split">
          <div className="stack grow">
            <Notice
              tone={tones[outcome.diagnosis.verdict]}
              action={
                next &&
                shown && (
                  <Button small onClick={() => startMarking({ intended: next.at })}>
                    Mark it
                  </Button>
                )
              }
            >
              {outcome.diagnosis.summary}
            </Notice>
            {outcome.diagnosis.verdict !== 'none' && <Findings diagnosis={outcome.diagnosis} />}
          </div>
          <Figure
            space="input"
            geometry={outcome.geometry}
            observation={
              frozen && sameSize(frozen.observation.geometry.input, outcome.geometry.input)
                ? frozen.observation
                : null
            }
            caption="The misses in red, the selected cause in violet"
          >
            <DoctorMarks />
          </Figure>
        </div>
      )}
      {text.trim() === '' && (
        <EmptyState
          icon={Stethoscope}
          title="Why did the tap miss?"
          actions={<Button onClick={() => setState({ text: example })}>Try an example</Button>}
        >
          Mark where a tap should have gone and where it went. Three points, far apart, usually name the
          cause.
        </EmptyState>
      )}
    </>
  );
}
