/* oxlint-disable jsx-a11y/prefer-tag-over-role -- A native select cannot be virtualised. */
import { useVirtualizer } from '@tanstack/react-virtual';
import { Copy, X } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useLayoutEffect, useRef, useState } from 'react';
import { formatLogEntry, type LogEntry, packageOfProcess } from '@shared/logs';
import { Button, copy, IconButton } from '../ui';
import { setFilter, setPaused } from './store';

const rowHeight = 19;
const shownCharacters = 300;

function Detail({ entry, onClose }: { entry: LogEntry; onClose: () => void }): ReactNode {
  const { time, process, pid, tid, tag, message } = entry;
  return (
    <section className="logs-detail" aria-label="Selected line">
      <div className="row">
        <span className="grow truncate hint">
          {[time, tag, process, `pid ${pid}`, tid !== null && `tid ${tid}`].filter(Boolean).join(' · ')}
        </span>
        <Button small onClick={() => setFilter({ tag })}>
          This tag
        </Button>
        {process && (
          <Button small onClick={() => setFilter({ package: packageOfProcess(process) })}>
            This package
          </Button>
        )}
        <IconButton
          small
          icon={Copy}
          label="Copy the line"
          onClick={() => copy(formatLogEntry(entry), 'the line')}
        />
        <IconButton small icon={X} label="Close the line" onClick={onClose} />
      </div>
      <pre>{message}</pre>
    </section>
  );
}

interface LogListProps {
  entries: LogEntry[];
  /** Stays at the newest line. Scrolling up or choosing a line pauses, so that nothing moves under the reader. */
  following: boolean;
}

export function LogList({ entries, following }: LogListProps): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const pinnedAt = useRef(0);
  const [selected, setSelected] = useState<LogEntry | null>(null);
  // oxlint-disable-next-line react/incompatible-library -- React Compiler is not used.
  const virtualizer = useVirtualizer({
    count: following ? 0 : entries.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 12,
  });

  // The virtualizer measures every row when the count changes, which at every batch would cost frames.
  const tail = Math.min(entries.length, Math.ceil(window.innerHeight / rowHeight));
  const indexes = following
    ? Array.from({ length: tail }, (_, row) => entries.length - tail + row)
    : virtualizer.getVirtualItems().map(({ index }) => index);

  useLayoutEffect(() => {
    if (!following || !scroller.current) return;
    scroller.current.scrollTop = scroller.current.scrollHeight;
    pinnedAt.current = scroller.current.scrollTop;
  });

  const onScroll = (): void => {
    const list = scroller.current;
    if (!following || !list || list.scrollTop >= pinnedAt.current) return;
    if (list.scrollHeight - list.scrollTop - list.clientHeight > rowHeight) setPaused(true);
  };
  const select = (index: number): void => {
    if (following) setPaused(true);
    else virtualizer.scrollToIndex(index);
    setSelected(entries[index] ?? null);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step === undefined) return;
    event.preventDefault();
    const current = selected ? entries.indexOf(selected) : -1;
    const start = following ? entries.length - 1 : (virtualizer.range?.startIndex ?? 0);
    select(current < 0 ? start : Math.min(entries.length - 1, Math.max(0, current + step)));
  };

  return (
    <>
      <div
        ref={scroller}
        className="scroll logs-list mono"
        role="listbox"
        aria-label="Log lines"
        aria-activedescendant={
          indexes.some((index) => entries[index] === selected) ? 'logs-selected' : undefined
        }
        tabIndex={0}
        onScroll={onScroll}
        onKeyDown={onKeyDown}
      >
        <div style={{ height: entries.length * rowHeight }}>
          {indexes.map((index, row) => {
            const entry = entries[index];
            return (
              entry && (
                <div
                  key={row}
                  id={entry === selected ? 'logs-selected' : undefined}
                  role="option"
                  tabIndex={-1}
                  aria-selected={entry === selected}
                  data-level={entry.level}
                  style={{ top: index * rowHeight, height: rowHeight }}
                  onPointerDown={() => select(index)}
                >
                  <span className="logs-time muted">
                    {/\d\d:\d\d:\d\d\.\d{3}/.exec(entry.time ?? '')?.[0] ?? entry.time}
                  </span>
                  <b>{entry.level}</b>
                  <span className="logs-tag truncate">{entry.tag}</span>
                  <span className="logs-message">{entry.message.slice(0, shownCharacters)}</span>
                </div>
              )
            );
          })}
        </div>
      </div>
      {selected && <Detail entry={selected} onClose={() => setSelected(null)} />}
    </>
  );
}
