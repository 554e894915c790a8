/* oxlint-disable jsx-a11y/prefer-tag-over-role -- A native select cannot be virtualised. */
import { Copy } from 'lucide-react';
import {
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
  type KeyboardEvent,
  type MouseEvent,
  type PointerEvent,
  type ReactNode,
} from 'react';
import { clamp } from '@shared/geometry/bounds';
import type { LogLine } from '@shared/logs';
import { copy, openMenu, useWindowEvent } from '../ui';
import { type Columns, shorten } from './columns';
import { firstIndex, indexFrom } from './live-log';
import { RowCounter, rowHeight, rowsOf } from './rows';
import { actionsOn, copyLines } from './SelectedLines';
import { type Gesture, selectedLines, selectLine } from './selection';
import { countLines, noteRevealed, setPaused, setSelection, useLogs } from './store';

const spareRows = 12;

function Cells({ line, columns, wrap }: { line: LogLine; columns: Columns; wrap: boolean }): ReactNode {
  const { time, pid, tid, tag, process, level, message } = line;
  const cell = (column: keyof Columns, text: string, title?: string): ReactNode =>
    columns[column] > 0 && (
      <span className={`logs-${column}`} style={{ width: `${columns[column]}ch` }} title={title}>
        {text}
      </span>
    );
  const ids = tid !== null && `${pid}-${tid}`.length <= columns.ids ? `${pid}-${tid}` : `${pid || ''}`;
  return (
    <>
      {cell('time', (/\d\d:\d\d:\d\d\.\d{3}/.exec(time ?? '')?.[0] ?? time ?? '').slice(0, columns.time))}
      {cell('ids', ids)}
      {cell('process', shorten(process ?? '', columns.process), process ?? undefined)}
      {cell('tag', tag, tag)}
      <b>{level}</b>
      <span className="logs-message">{rowsOf(message, wrap ? columns.message : null).join('\n')}</span>
    </>
  );
}

interface LogListProps {
  lines: LogLine[];
  columns: Columns;
  /** Stays at the newest line. Scrolling up or choosing a line pauses, so that nothing moves under the reader. */
  following: boolean;
}

export function LogList({ lines, columns, following }: LogListProps): ReactNode {
  const wrap = useLogs((logs) => logs.wrap);
  const selection = useLogs((logs) => logs.selection);
  const reveal = useLogs((logs) => logs.reveal);
  const scroller = useRef<HTMLDivElement>(null);
  const pinnedAt = useRef(0);
  const dragging = useRef(false);
  const [scrollTop, setScrollTop] = useState(0);
  const width = wrap ? columns.message : null;
  const counter = useMemo(() => new RowCounter(width), [width]);
  const starts = useMemo(() => counter.starts(lines), [counter, lines]);
  const topOf = (index: number): number => (starts[index] ?? 0) * rowHeight;
  const indexAt = (y: number): number =>
    Math.min(
      lines.length - 1,
      firstIndex(lines.length, (index) => topOf(index + 1) > y),
    );

  // The window's height bounds the list's, and needs no measuring.
  const top = Math.min(following ? Infinity : scrollTop, topOf(lines.length) - window.innerHeight);
  const first = indexAt(top - spareRows * rowHeight);
  const drawn = lines.slice(
    first,
    indexAt(Math.max(0, top) + window.innerHeight + spareRows * rowHeight) + 1,
  );

  useLayoutEffect(() => {
    const list = scroller.current;
    if (!list) return;
    if (following) {
      list.scrollTop = list.scrollHeight;
      pinnedAt.current = list.scrollTop;
    } else if (reveal !== null) {
      list.scrollTop = topOf(indexFrom(lines, reveal)) - 2 * rowHeight;
      noteRevealed();
    }
  });

  // A hidden tab loses its place, and says nothing of it.
  const place = useRef(0);
  useLayoutEffect(() => {
    if (scroller.current?.scrollTop === 0) scroller.current.scrollTop = place.current;
  }, []);
  useWindowEvent('pointerup', () => (dragging.current = false));

  const onScroll = (): void => {
    const list = scroller.current;
    if (!list?.offsetParent) return;
    place.current = list.scrollTop;
    if (!following) return setScrollTop(list.scrollTop);
    if (list.scrollTop >= pinnedAt.current) return;
    if (list.scrollHeight - list.scrollTop - list.clientHeight > rowHeight) pause();
  };
  const pause = (): void => {
    if (!following) return;
    setScrollTop(scroller.current?.scrollTop ?? 0);
    setPaused(true);
  };
  const choose = (index: number, gesture: Gesture): void => {
    const [line, list] = [lines[clamp(index, 0, lines.length - 1)], scroller.current];
    if (!line || !list) return;
    pause();
    setSelection(selectLine(useLogs.getState().selection, lines, line.position, gesture));
  };
  const onPointerDown = (event: PointerEvent, index: number): void => {
    if (event.button !== 0) return;
    dragging.current = true;
    choose(index, event.shiftKey ? 'extend' : event.ctrlKey || event.metaKey ? 'toggle' : 'replace');
  };
  const onContextMenu = (event: MouseEvent): void => {
    const position = Number(
      (event.target as Element).closest<HTMLElement>('[data-position]')?.dataset.position ?? NaN,
    );
    if (position >= 0 && !selection?.positions.has(position)) choose(indexFrom(lines, position), 'replace');
    const selected = selectedLines(useLogs.getState().selection, lines);
    if (selected.length === 0) return;
    const messages = selected.map(({ message }) => message).join('\n');
    const copies = [
      { label: `Copy ${countLines(selected.length)}`, icon: Copy, run: () => copyLines(selected) },
      { label: 'Copy the message alone', run: () => copy(messages, 'the message') },
    ];
    openMenu(event, 'Log lines', [copies, actionsOn(selected)]);
  };
  const onKeyDown = (event: KeyboardEvent<HTMLElement>): void => {
    const list = event.currentTarget;
    const command = (event.ctrlKey || event.metaKey) && event.key.toLowerCase();
    const page = Math.floor(list.clientHeight / rowHeight);
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: Infinity, Home: -Infinity }[
      event.key
    ];
    if (command === 'c') copyLines(selectedLines(selection, lines));
    else if (command === 'a') {
      choose(0, 'replace');
      choose(Infinity, 'extend');
    } else if (event.key === 'Escape') setSelection(null);
    else if (step === undefined) return;
    else {
      const from = selection ? indexFrom(lines, selection.focus) : indexAt(list.scrollTop) - Math.sign(step);
      const index = clamp(from + step, 0, lines.length - 1);
      choose(index, event.shiftKey ? 'extend' : 'replace');
      list.scrollTop = Math.min(topOf(index), Math.max(list.scrollTop, topOf(index + 1) - list.clientHeight));
    }
    event.preventDefault();
  };

  return (
    <div
      ref={scroller}
      className="scroll logs-list mono"
      role="listbox"
      aria-label="Log lines"
      aria-multiselectable
      aria-activedescendant={
        drawn.some(({ position }) => position === selection?.focus) ? 'logs-focus' : undefined
      }
      data-wrap={wrap}
      tabIndex={0}
      onScroll={onScroll}
      onContextMenu={onContextMenu}
      onKeyDown={onKeyDown}
    >
      <div style={{ height: topOf(lines.length), paddingTop: topOf(first) }}>
        {drawn.map((line, row) => (
          <div
            key={row}
            id={line.position === selection?.focus ? 'logs-focus' : undefined}
            role="option"
            tabIndex={-1}
            aria-selected={selection?.positions.has(line.position) ?? false}
            data-level={line.level}
            data-position={line.position}
            style={{ height: topOf(first + row + 1) - topOf(first + row), lineHeight: `${rowHeight}px` }}
            onPointerDown={(event) => onPointerDown(event, first + row)}
            // The list keeps the focus, since a row is reused for other lines.
            onFocus={() => scroller.current?.focus({ preventScroll: true })}
            onPointerEnter={() => dragging.current && choose(first + row, 'extend')}
          >
            <Cells line={line} columns={columns} wrap={wrap} />
          </div>
        ))}
      </div>
    </div>
  );
}
