import type { ReactNode } from 'react';
import { clamp } from '@shared/geometry/bounds';
import { geometryAt } from '@shared/rewind';
import { MarkedPicture } from '../stage/MarkedPicture';
import { Checkbox, Input, useImageUrl } from '../ui';
import { type Draft, stepsOf } from './draft';
import { Boxes, type Shown } from './ScreenMarker';
import { type DraftStep, wordsOf } from './steps';
import { editStep } from './store';

/** A strip of the screen around the touch, which is enough to recognise what was touched. */
function Excerpt({ step, draft }: { step: DraftStep; draft: Draft }): ReactNode {
  const url = useImageUrl(step.picture?.bytes);
  const screen = geometryAt(draft.reader.clip, step.at)?.input;
  const [at] = step.points;
  if (!url || !screen || !at) return <span className="bugs-excerpt hint">Show the picture</span>;
  const width = Math.min(screen.width, screen.height);
  const left = clamp(at.x - width / 2, 0, screen.width - width);
  return (
    <MarkedPicture
      url={url}
      screen={screen}
      className="bugs-excerpt"
      viewBox={`${left} ${at.y - width / 8} ${width} ${width / 4}`}
      aria-hidden
    >
      <Boxes markings={draft.markings.filter(({ kind }) => kind === 'cover')} />
      <circle cx={at.x} cy={at.y} r={width / 20} />
    </MarkedPicture>
  );
}

export function StepList({ draft, shown, onShow }: Shown): ReactNode {
  const steps = draft.steps.filter(({ at }) => at >= draft.from && at <= draft.to);
  const included = stepsOf(draft);
  if (steps.length === 0)
    return <p className="muted">Tapscope saw no step in this time. Move the start back to include more.</p>;
  return (
    <ol className="bugs-steps" aria-label="Steps">
      {steps.map((step) => (
        <li key={step.id} className="row" data-included={step.included}>
          <input
            type="checkbox"
            aria-label={`Include: ${wordsOf(step)}`}
            checked={step.included}
            onChange={({ target }) => editStep(step.id, { included: target.checked })}
          />
          <span className="step-number">{included.indexOf(step) + 1 || ''}</span>
          <Input
            className="grow"
            aria-label="The step in words"
            value={wordsOf(step)}
            onText={(edited) => editStep(step.id, { edited })}
          />
          {step.typed && (
            <Checkbox
              label="Not a secret"
              className="bugs-secret"
              checked={step.showsText}
              onChange={(on) => editStep(step.id, { showsText: on, edited: null })}
            />
          )}
          <button
            type="button"
            aria-label={`Show the picture of: ${wordsOf(step)}`}
            aria-pressed={shown === step.id}
            onClick={() => onShow(step.id)}
          >
            <Excerpt step={step} draft={draft} />
          </button>
        </li>
      ))}
    </ol>
  );
}
