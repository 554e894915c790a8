import { Copy, X } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { exactTerm } from '@shared/log-query';
import { type LogLine, packageOfProcess } from '@shared/logs';
import { attempt, Button, IconButton } from '../ui';
import { copyLines } from './LogList';
import { selectedLines } from './selection';
import { addTerm, countLines, setSelection, showLines, useLogs } from './store';

function Terms({ line: { tag, process } }: { line: LogLine }): ReactNode {
  return (
    <>
      <Button small onClick={() => addTerm(exactTerm('tag', tag))}>
        This tag
      </Button>
      <Button small onClick={() => addTerm(`-${exactTerm('tag', tag)}`)}>
        Hide this tag
      </Button>
      {process && (
        <Button small onClick={() => addTerm(exactTerm('package', packageOfProcess(process)))}>
          This package
        </Button>
      )}
    </>
  );
}

export function SelectedLines({ lines }: { lines: LogLine[] }): ReactNode {
  const selection = useLogs((logs) => logs.selection);
  const filtered = useLogs(({ query }) => query.trim() !== '');
  const selected = useMemo(() => selectedLines(selection, lines), [selection, lines]);
  const [line] = selected;
  if (!line) return null;
  const { time, process, pid, tid, tag, message } = line;
  const single = selected.length === 1;
  return (
    <section className="logs-detail" aria-label="Selected lines">
      <div className="row wrap">
        <span className="grow hint">{countLines(selected.length)} selected</span>
        {single && <Terms line={line} />}
        {filtered && (
          <Button small onClick={() => attempt(() => showLines(selected.map(({ position }) => position)))}>
            In context
          </Button>
        )}
        <IconButton small icon={Copy} label="Copy the selected lines" onClick={() => copyLines(selected)} />
        <IconButton small icon={X} label="Select no line" onClick={() => setSelection(null)} />
      </div>
      {single && (
        <pre>
          <span className="muted">
            {[time, tag, process, pid > 0 && `pid ${pid}`, tid !== null && `tid ${tid}`]
              .filter(Boolean)
              .join(' · ')}
          </span>
          {`\n${message}`}
        </pre>
      )}
    </section>
  );
}
