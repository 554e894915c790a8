import { Play, Square, X } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { flowResultSaved, listSuite, type SuiteEntry } from '@shared/commands/flows-pane';
import { countOf, statusLabels } from '@shared/runs/timeline';
import { call, nameOf, subscribe } from '../bridge';
import { statusTones } from '../runs/StatusBadge';
import { useWorkspace } from '../shell/workspace';
import { Badge, Button, errorInWindow, IconButton, ListRow, Notice, useAnswer } from '../ui';
import { closeFolder, openFlow, playSuite, useFlows } from './store';

function useSuite(folder: string): SuiteEntry[] | string | null {
  const [results, setResults] = useState(0);
  const saved = useFlows((state) => state.saved);
  useEffect(() => subscribe(flowResultSaved, () => setResults((count) => count + 1)), []);
  return (
    useAnswer(folder, () => call(listSuite, { folder }).catch(errorInWindow), [saved, results]).value ?? null
  );
}

function Outcome({ entry: { problems, last } }: { entry: SuiteEntry }): ReactNode {
  if (problems > 0) return <Badge tone="danger">{countOf(problems, 'problem')}</Badge>;
  if (!last) return <span className="hint">Not run</span>;
  return (
    <span title={`${new Date(last.at).toLocaleString()} on ${last.serial}. ${last.summary}`}>
      <Badge tone={last.flaky ? 'warning' : statusTones[last.outcome]}>
        {last.flaky ? 'Flaky' : statusLabels[last.outcome]}
      </Badge>
    </span>
  );
}

export function SuiteList({ folder }: { folder: string }): ReactNode {
  const { path, playing, playingSuite, recording } = useFlows();
  const device = useWorkspace((workspace) => workspace.device);
  const entries = useSuite(folder);
  const listed = Array.isArray(entries) ? entries : [];
  return (
    <section className="flows-suite" aria-label="Suite">
      <div className="toolbar">
        <strong className="truncate" title={folder}>
          {nameOf(folder)}
        </strong>
        <span className="grow hint">{entries === null ? 'Reading…' : countOf(listed.length, 'flow')}</span>
        {playingSuite ? (
          <Button small icon={Square} variant="danger" onClick={() => playing?.abort()}>
            Stop all
          </Button>
        ) : (
          <Button
            small
            icon={Play}
            title="Runs the files as they are saved"
            disabled={!device || recording || playing !== null || listed.length === 0}
            run={() => playSuite(folder)}
          >
            Run all
          </Button>
        )}
        <IconButton small icon={X} label="Close the folder" disabled={playingSuite} onClick={closeFolder} />
      </div>
      {typeof entries === 'string' && <Notice tone="danger">{entries}</Notice>}
      <ul className="scroll">
        {listed.map((entry) => (
          <li key={entry.path}>
            <ListRow aria-current={entry.path === path} run={() => openFlow(entry.path)}>
              <span className="truncate">{entry.name}</span>
              <span className="grow truncate hint">{entry.file}</span>
              <Outcome entry={entry} />
            </ListRow>
          </li>
        ))}
      </ul>
    </section>
  );
}
