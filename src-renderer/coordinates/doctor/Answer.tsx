import { useMemo, type ReactNode } from 'react';
import {
  describeDetail,
  describeDiagnosis,
  leadingCauses,
  type RankedCause,
} from '@shared/geometry/offset/doctor';
import { formatSize, sameSize } from '@shared/geometry/sizes';
import type { DisplayGeometry } from '@shared/geometry/spaces';
import { inspectorSettings } from '@shared/settings/inspector';
import type { Miss } from '@shared/taps/misses';
import { exportSelectors } from '@shared/tree/export-selectors';
import { useSettings } from '../../bridge';
import { useStage } from '../../stage/store';
import { Badge, Button, CopyButton, ErrorNotice, ListRow, Notice } from '../../ui';
import { Figure } from '../Figure';
import { Box } from '../../stage/shapes';
import { CorrectedMarks, PairMarks } from './DoctorMarks';
import { addPair, selectCause, startMarking, useDoctor, type Outcome, type Subject } from './store';
import { useDiagnosis } from './use-diagnosis';

const tones = { none: 'success', cause: 'accent', tie: 'warning', unexplained: 'warning' } as const;
const pairsDrawn = 20;

const copyDiagnosis = (report: string): ReactNode => (
  <CopyButton label="Copy the diagnosis" text={report} what="the diagnosis" />
);

function Copyable({ label, code }: { label: string; code: string }): ReactNode {
  return (
    <p className="row">
      <span className="grow">
        {label} <code className="verbatim">{code}</code>
      </span>
      <CopyButton label={`Copy ${code}`} text={code} />
    </p>
  );
}

/** Where the tap stands in the tool's record, and how that tool finds the element without coordinates. */
function LineToChange({ subject: { tool, place, tree, node } }: { subject: Subject }): ReactNode {
  const [{ appiumLanguage }] = useSettings(inspectorSettings);
  const [locator] = useMemo(
    () =>
      tree && node && (tool === 'appium' || tool === 'maestro')
        ? exportSelectors(tree, node, tool, null, appiumLanguage)
        : [],
    [tool, tree, node, appiumLanguage],
  );
  return (
    <>
      {locator?.matches === 1 && <Copyable label="The element:" code={locator.code} />}
      {place && <p className="hint">The tap is on {place}.</p>}
    </>
  );
}

function Cause({ cause, open }: { cause: RankedCause; open: boolean }): ReactNode {
  const detail = describeDetail(cause);
  return (
    <li>
      <ListRow aria-current={open} onClick={() => selectCause(cause.id)}>
        <span className="grow">{cause.name}</span>
        {cause.tied && <Badge tone="warning">tied</Badge>}
      </ListRow>
      {open && (
        <div className="coordinates-advice">
          <p className="muted">
            {detail[0]?.toUpperCase() + detail.slice(1)}.{!cause.fits && ' This fits the marks poorly.'}
          </p>
          {cause.correction && <Copyable label="Correction: send" code={cause.correction} />}
          <p>{cause.cure}</p>
        </div>
      )}
    </li>
  );
}

function OffsetAnswer({ outcome: { pairs, diagnosis, geometry } }: { outcome: Outcome }): ReactNode {
  const { selected, subject, text } = useDoctor();
  const frozen = useStage((stage) => stage.frozen?.observation ?? null);
  const { verdict, summary, causes, nextStep, nextPoint } = diagnosis;
  const leading = leadingCauses(diagnosis);
  const open = causes.find(({ id }) => id === selected) ?? leading[0];
  const others = verdict === 'none' ? [] : causes.filter((cause) => !leading.includes(cause));
  const shown = subject?.observation ?? frozen;
  const observation = shown && sameSize(shown.geometry.input, geometry.input) ? shown : null;
  // The other taps of a record were made on other pictures.
  const drawn = pairs.map((pair, index) => ({ pair, index })).slice(subject?.observation ? -1 : -pairsDrawn);
  const holding = drawn.flatMap(({ pair }) => (pair.actual ? [pair.actual] : []));
  const figure = { space: 'input', geometry, observation, holding } as const;
  const report = `Screen ${formatSize(geometry.input)}\n${text.trim()}\n\n${describeDiagnosis(diagnosis)}`;
  return (
    <>
      <Notice tone={tones[verdict]} action={copyDiagnosis(report)}>
        {summary}
      </Notice>
      <div className="row top coordinates-split coordinates-answer">
        <div className="stack grow">
          <ol aria-label="Causes">
            {leading.map((cause) => (
              <Cause key={cause.id} cause={cause} open={cause === open} />
            ))}
          </ol>
          {subject && verdict !== 'none' && <LineToChange subject={subject} />}
          {nextStep && (
            <p data-testid="next-step">
              {nextStep}{' '}
              {nextPoint && !subject?.tool && (
                <Button small onClick={() => startMarking({ intended: nextPoint.at })}>
                  Mark it
                </Button>
              )}
            </p>
          )}
          {others.length > 0 && (
            <details>
              <summary>{others.length} less likely causes</summary>
              <ol aria-label="Less likely causes">
                {others.map((cause) => (
                  <Cause key={cause.id} cause={cause} open={cause === open} />
                ))}
              </ol>
            </details>
          )}
        </div>
        <div className="coordinates-pictures">
          <Figure {...figure} caption="Before">
            {drawn.map(({ pair, index }) => (
              <PairMarks key={index} pair={pair} />
            ))}
          </Figure>
          {open?.correction && (
            <Figure {...figure} caption="After the correction">
              {drawn.map(({ pair, index }) => (
                <CorrectedMarks key={index} intended={pair.intended} at={open.corrected[index] ?? null} />
              ))}
            </Figure>
          )}
        </div>
      </div>
    </>
  );
}

function MissAnswer({
  miss,
  subject,
  geometry,
}: {
  miss: Miss;
  subject: Subject;
  geometry: DisplayGeometry;
}): ReactNode {
  const { actual, observation } = subject;
  const report = `${miss.summary}\n${miss.cure}`;
  return (
    <>
      <Notice tone="accent" action={copyDiagnosis(report)}>
        {miss.summary}
      </Notice>
      <div className="row top coordinates-split coordinates-answer">
        <div className="stack grow">
          <p>{miss.cure}</p>
          <LineToChange subject={subject} />
          {actual && (
            <p>
              <Button small onClick={() => addPair(subject, geometry)}>
                Look for an offset all the same
              </Button>
            </p>
          )}
        </div>
        <Figure
          space="input"
          geometry={geometry}
          observation={observation}
          holding={actual ? [actual] : []}
          caption={
            miss.other
              ? `The element in green; ${miss.id === 'moved' ? 'its old place' : 'its cover'} dashed`
              : 'The element in green'
          }
        >
          {miss.other && <Box bounds={miss.other} tone="guess" name="other" />}
          <PairMarks pair={subject} lost={null} />
        </Figure>
      </div>
    </>
  );
}

/** One sentence, the pictures, and the cure. */
export function Answer(): ReactNode {
  const { outcome, error } = useDiagnosis();
  const { miss, subject, markedOn } = useDoctor();
  if (miss && subject && markedOn) return <MissAnswer miss={miss} subject={subject} geometry={markedOn} />;
  if (subject && !subject.actual && subject.tool) {
    return (
      <Notice tone="warning">
        The source gives no point for this tap, and nothing shows that the element was covered, disabled or
        moving. Paste the test’s locator into the Inspector’s search to see which element it finds.
      </Notice>
    );
  }
  if (error !== undefined) return <ErrorNotice error={error} />;
  return outcome && <OffsetAnswer outcome={outcome} />;
}
