import { Copy, X } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { exactTerm } from '@shared/log-query';
import { type LogLine, packageOfProcess } from '@shared/logs';
import { Button, copy, IconButton, joinFacts, type MenuItem, Pre } from '../ui';
import { selectedLines } from './selection';
import { addTerm, countLines, formatLines, setSelection, showLines, useLogs } from './store';

/** What can be done with the selected lines, for their bar and for their context menu. */
export function actionsOn(selected: LogLine[]): MenuItem[] {
  const [line, another] = selected;
  const actions: MenuItem[] = [];
  if (line && !another) {
    const { tag, process } = line;
    actions.push(
      { label: 'This tag', run: () => addTerm(exactTerm('tag', tag)) },
      { label: 'Hide this tag', run: () => addTerm(`-${exactTerm('tag', tag)}`) },
    );
    if (process)
      actions.push({
        label: 'This package',
        run: () => addTerm(exactTerm('package', packageOfProcess(process))),
      });
  }
  if (useLogs.getState().query.trim() !== '')
    actions.push({ label: 'In context', run: () => showLines(selected.map(({ position }) => position)) });
  return actions;
}

export function copyLines(lines: LogLine[]): void {
  if (lines.length > 0) copy(formatLines(lines), countLines(lines.length));
}

/** `room` is how many characters of a message the list shows. A longer one is given whole here. */
export function SelectedLines({ lines, room }: { lines: LogLine[]; room: number }): ReactNode {
  const selection = useLogs((logs) => logs.selection);
  const selected = useMemo(() => selectedLines(selection, lines), [selection, lines]);
  const [line] = selected;
  if (!line) return null;
  const { time, process, pid, tid, tag, message } = line;
  const single = selected.length === 1;
  const facts = [time, tag, process, pid > 0 && `pid ${pid}`, tid !== null && `tid ${tid}`];
  return (
    <section className="logs-detail" aria-label="Selected lines">
      <div className="row wrap">
        <span className="grow hint truncate">
          {single ? joinFacts(facts) : `${countLines(selected.length)} selected`}
        </span>
        {actionsOn(selected).map(({ label, run }) => (
          <Button key={label} small run={run}>
            {label}
          </Button>
        ))}
        <IconButton small icon={Copy} label="Copy the selected lines" onClick={() => copyLines(selected)} />
        <IconButton small icon={X} label="Select no line" onClick={() => setSelection(null)} />
      </div>
      {single && message.length > room && <Pre>{message}</Pre>}
    </section>
  );
}
