import { Copy } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Diagnosis, RankedCause } from '@shared/geometry/offset/doctor';
import { formatNumber } from '@shared/geometry/sizes';
import { Badge, Button, copy, IconButton } from '../../ui';
import { useDoctor } from './store';

const shownAtFirst = 4;

function Advice({ cause: { detail, correction, cure, contradictions } }: { cause: RankedCause }): ReactNode {
  return (
    <div className="coordinates-advice">
      <p className="muted">
        {detail[0]?.toUpperCase() + detail.slice(1)}.
        {contradictions > 0 && ` It is wrong about whether ${contradictions} of the taps arrived.`}
      </p>
      {correction && (
        <p className="row">
          <span className="grow">
            Correction: send <code>{correction}</code>
          </span>
          <IconButton small icon={Copy} label="Copy the correction" onClick={() => copy(correction)} />
        </p>
      )}
      <p>{cure}</p>
    </div>
  );
}

/** The causes in rank, each with a bar for what it leaves unexplained. */
export function Findings({ diagnosis: { causes, error } }: { diagnosis: Diagnosis }): ReactNode {
  const selected = useDoctor((state) => state.selected);
  const [all, setAll] = useState(false);
  const open = causes.find(({ id }) => id === selected) ?? causes[0];
  const shown = causes.filter(({ tied }, index) => all || tied || index < shownAtFirst);
  return (
    <div className="grow">
      <ol aria-label="Causes">
        {shown.map((cause) => (
          <li key={cause.id}>
            <button
              type="button"
              className="list-row"
              aria-current={cause === open}
              onClick={() => useDoctor.setState({ selected: cause.id })}
            >
              <span className="grow">{cause.name}</span>
              {cause.tied && <Badge tone="warning">tied</Badge>}
              <meter
                aria-label="Left unexplained"
                max={Math.max(error, 1)}
                value={cause.contradictions > 0 ? Math.max(error, 1) : cause.unexplained}
              />
              <span className="hint coordinates-left" title="What this cause leaves unexplained">
                {cause.contradictions > 0
                  ? `${cause.contradictions} wrong`
                  : `${formatNumber(cause.unexplained, cause.unexplained < 100 ? 1 : 0)} px left`}
              </span>
            </button>
            {cause === open && <Advice cause={cause} />}
          </li>
        ))}
      </ol>
      {shown.length < causes.length && (
        <Button small variant="quiet" onClick={() => setAll(true)}>
          Show all {causes.length} causes
        </Button>
      )}
    </div>
  );
}
