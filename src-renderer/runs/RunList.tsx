import { Bot, CircleDot, FolderOpen, History, ListChecks, Pin, SearchX } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { listRuns, pinRun } from '@shared/commands/runs';
import type { RunSummary } from '@shared/runs/model';
import { countOf, formatDuration } from '@shared/runs/timeline';
import { call } from '../bridge';
import { Badge, Button, EmptyState, ErrorNotice, IconButton, Input, joinFacts, ListRow } from '../ui';
import { StatusBadge } from './StatusBadge';
import { importRuns, openRun, setSearch, useRuns } from './store';
import { useStored } from './use-stored';

const pageSize = 200;
const kindIcons = { agent: Bot, flow: ListChecks, recording: CircleDot };
const when = new Intl.DateTimeFormat(undefined, {
  month: 'short',
  day: 'numeric',
  hour: '2-digit',
  minute: '2-digit',
});

export function factsOf(run: RunSummary): string {
  const facts = [
    when.format(run.startedAt),
    run.serial,
    run.planner === 'literal' ? 'plain steps' : run.planner,
    countOf(run.steps, 'step'),
    formatDuration(run.durationMs),
  ];
  return run.status === 'unreadable' ? run.summary : joinFacts([...facts, run.imported && 'imported']);
}

export function PinButton({ run }: { run: RunSummary }): ReactNode {
  return (
    <IconButton
      icon={Pin}
      label="Pin, so that it is never removed"
      pressed={run.pinned}
      run={() => call(pinRun, { runId: run.id, off: run.pinned })}
    />
  );
}

function Row({ run }: { run: RunSummary }): ReactNode {
  const Icon = kindIcons[run.kind];
  return (
    <li className="row">
      <ListRow className="grow" onClick={() => openRun(run.id)}>
        <Icon size={15} className="muted" aria-label={run.kind} />
        <span className="grow runs-lines">
          <span className="truncate">{run.title}</span>
          <span className="truncate hint">{factsOf(run)}</span>
        </span>
        {run.incidents > 0 && <Badge tone="danger">{countOf(run.incidents, 'incident')}</Badge>}
        <StatusBadge run={run} />
      </ListRow>
      <PinButton run={run} />
    </li>
  );
}

export function RunList(): ReactNode {
  const search = useRuns((state) => state.search);
  const [limit, setLimit] = useState(pageSize);
  const { value: runs, error } = useStored(() => call(listRuns, { search }), undefined, [search]);
  return (
    <>
      <div className="toolbar">
        <Input
          className="grow"
          type="search"
          aria-label="Search runs"
          placeholder="Search titles, steps, errors, devices"
          value={search}
          onText={setSearch}
        />
        <IconButton icon={FolderOpen} label="Open an exported run" run={() => importRuns()} />
      </div>
      <ErrorNotice error={error} />
      {runs?.length === 0 &&
        (search ? (
          <EmptyState icon={SearchX} title="No run matches">
            Every word must occur in the run. Try fewer.
          </EmptyState>
        ) : (
          <EmptyState icon={History} title="No runs yet">
            Give the agent a prompt, or record or run a flow. An exported run opens when you drop it here.
          </EmptyState>
        ))}
      {runs && runs.length > 0 && (
        <div className="scroll runs-list">
          <ul aria-label="Runs">
            {runs.slice(0, limit).map((run) => (
              <Row key={run.id} run={run} />
            ))}
          </ul>
          {runs.length > limit && (
            <Button variant="quiet" onClick={() => setLimit(limit + pageSize)}>
              Show older runs
            </Button>
          )}
        </div>
      )}
    </>
  );
}
