import { MousePointerClick, SlidersHorizontal, Stethoscope, Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { defaultNoise } from '@shared/geometry/offset/fit';
import { useStage } from '../../stage/store';
import { attempt, Button, EmptyState, Field, IconButton, Notice, Select } from '../../ui';
import { withScreen } from '../recent';
import { geometryOf, screenAdvice, ScreenFields } from '../ScreenFields';
import { sendToDoctor, useCoordinates } from '../store';
import { Answer } from './Answer';
import { clearDoctor, editPairs, setAssumptions, startMarking, useDoctor } from './store';

const example =
  '[40,350][400,450] -> 220,375\n[700,950][1040,1050] -> 870,938\n[300,2140][780,2260] -> 540,2063';

export function DoctorView(): ReactNode {
  const { text, markedOn, screen, noise, marking, miss } = useDoctor();
  const shown = useStage((state) => state.geometry);
  const recent = useCoordinates((state) => state.recent);
  const [optionsOpen, setOptionsOpen] = useState(false);
  const base = markedOn ?? shown;
  const geometry = geometryOf(screen, base);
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
          icon={Trash2}
          label="Clear the pairs"
          disabled={text === '' && !miss}
          onClick={clearDoctor}
        />
      </div>
      {(optionsOpen || !shown || !geometry) && (
        <div className="coordinates-fields">
          <ScreenFields value={screen} shown={base} onChange={(typed) => setAssumptions({ screen: typed })} />
          <Field label="Noise, ± px">
            <input
              type="number"
              min={0}
              max={500}
              placeholder={String(defaultNoise)}
              value={noise}
              onChange={({ target }) => setAssumptions({ noise: target.value })}
            />
          </Field>
        </div>
      )}
      <textarea
        className="mono"
        rows={2}
        aria-label="Pairs of points"
        placeholder={'Or paste pairs, one on a line: intended -> actual\n[48,900][1032,1044] -> 540,888'}
        spellCheck={false}
        value={text}
        onChange={({ target }) => editPairs(target.value)}
      />
      {!geometry && <Notice tone="warning">{screenAdvice}</Notice>}
      <Answer />
      {text.trim() === '' && !miss && (
        <EmptyState
          icon={Stethoscope}
          title="Why did the tap miss?"
          actions={<Button onClick={() => editPairs(example)}>Try an example</Button>}
        >
          Mark the element that a tap was meant for, and where the tap went. Three taps, far apart, usually
          name the cause. For another tool’s taps, start in the Taps tab.
        </EmptyState>
      )}
    </>
  );
}
