import { SlidersHorizontal, Stethoscope, Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { defaultNoise } from '@shared/geometry/offset/fit';
import { useStage } from '../../stage/store';
import { Button, EmptyState, IconButton, InputField, Notice } from '../../ui';
import { geometryOf, screenAdvice, ScreenFields } from '../ScreenFields';
import { Answer } from './Answer';
import { clearDoctor, editPairs, setAssumptions, useDoctor } from './store';

const example =
  '[40,350][400,450] -> 220,375\n[700,950][1040,1050] -> 870,938\n[300,2140][780,2260] -> 540,2063';

export function DoctorView(): ReactNode {
  const { text, markedOn, screen, noise, miss, marking } = useDoctor();
  const shown = useStage((state) => state.geometry);
  const [optionsOpen, setOptionsOpen] = useState(false);
  const base = markedOn ?? shown;
  const geometry = geometryOf(screen, base);
  return (
    <>
      <div className="row">
        <h3 className="grow">Why it missed</h3>
        <IconButton
          icon={SlidersHorizontal}
          label="Screen and noise"
          pressed={optionsOpen}
          onClick={() => setOptionsOpen(!optionsOpen)}
        />
        <IconButton
          icon={Trash2}
          label="Forget these taps"
          disabled={text === '' && !miss}
          onClick={clearDoctor}
        />
      </div>
      {(optionsOpen || !shown || !geometry) && (
        <div className="equal-columns coordinates-fields">
          <ScreenFields value={screen} shown={base} onChange={(typed) => setAssumptions({ screen: typed })} />
          <InputField
            label="Noise, ± px"
            type="number"
            min={0}
            max={500}
            placeholder={String(defaultNoise)}
            value={noise}
            onText={(text) => setAssumptions({ noise: text })}
          />
        </div>
      )}
      {markedOn && <Answer />}
      <textarea
        className="mono"
        rows={2}
        aria-label="Pairs of points"
        placeholder={'One tap on a line: what was meant -> where it went\n[48,900][1032,1044] -> 540,888'}
        spellCheck={false}
        value={text}
        onChange={({ target }) => editPairs(target.value)}
      />
      {!geometry && <Notice tone="warning">{screenAdvice}</Notice>}
      {!markedOn && <Answer />}
      {text.trim() === '' && !miss && (
        <EmptyState
          icon={Stethoscope}
          title={marking ? 'Mark it on the phone’s picture' : 'Why did the tap miss?'}
          actions={!marking && <Button onClick={() => editPairs(example)}>Try an example</Button>}
        >
          Mark the element that a tap was meant for, and where the tap went. Three taps, far apart, usually
          name the cause.
        </EmptyState>
      )}
    </>
  );
}
