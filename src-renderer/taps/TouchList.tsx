import { useEffect, useMemo, type ReactNode } from 'react';
import { describeTouch, type Touch } from '@shared/taps/model';
import { showTrace, showView, useCoordinates, type RecentTouch } from '../coordinates/store';
import { Badge, ListRow, useVirtualList } from '../ui';
import { missedItsElement } from './it-missed';
import { chooseTouch, leaveScene } from './scenes';
import { useTaps } from './store';

const rowHeight = 26;

export interface Row {
  id: string;
  at: number | null;
  line: number | null;
  text: string;
  problem: string | false;
  source: string | false;
  choose(this: void): unknown;
}

function rowOfTouch(touch: Touch, live: boolean): Row {
  const { id, at, line, source } = touch;
  const problem = missedItsElement(touch) && 'outside';
  return {
    id,
    at,
    line,
    text: describeTouch(touch),
    problem,
    source: live && source,
    choose: () => chooseTouch(touch),
  };
}

function rowOfOwn(touch: RecentTouch): Row {
  const choose = (): void => {
    leaveScene();
    showTrace(touch);
    showView('trace');
  };
  const { id, at, title, failed } = touch;
  return { id, at, line: null, text: title, problem: failed && 'failed', source: 'Tapscope', choose };
}

/** The taps of the open record, or else those of other tools and Tapscope's own, oldest first. */
export function useRows(): Row[] {
  const record = useTaps((state) => state.record);
  const seen = useTaps((state) => state.touches);
  const own = useCoordinates((state) => state.recent);
  return useMemo(() => {
    if (record) return record.touches.map((touch) => rowOfTouch(touch, false));
    const rows = [...seen.map((touch) => rowOfTouch(touch, true)), ...own.map(rowOfOwn)];
    return rows.sort((a, b) => (a.at ?? 0) - (b.at ?? 0));
  }, [record, seen, own]);
}

export function TouchList({ rows, short }: { rows: Row[]; short: boolean }): ReactNode {
  const touchId = useTaps(({ scene }) => scene?.touch.id);
  const chosenId = useCoordinates(({ view, trace, recent }) => {
    if (view === 'touch') return touchId;
    return view === 'trace'
      ? recent.find(({ conversion }) => conversion === trace?.conversion)?.id
      : undefined;
  });
  const [scroller, list] = useVirtualList(rows.length, rowHeight, { overscan: 20 });
  const inSight = chosenId === undefined ? rows.length - 1 : rows.findIndex(({ id }) => id === chosenId);
  useEffect(() => list.scrollToIndex(inSight), [list, inSight]);
  return (
    <div ref={scroller} className="scroll taps-list" data-short={short}>
      <ol className="virtual-list" aria-label="Touches" style={{ height: list.getTotalSize() }}>
        {list.getVirtualItems().map(({ index, start }) => {
          const { id, at, line, text, problem, source, choose } = rows[index] as Row;
          return (
            <li key={id} style={{ top: start, height: rowHeight }}>
              <ListRow aria-current={id === chosenId} run={choose}>
                <span className="hint">
                  {at === null ? `line ${line ?? '?'}` : new Date(at).toLocaleTimeString('en-GB')}
                </span>
                <span className="grow truncate" title={text}>
                  {text}
                </span>
                {problem && <Badge tone="danger">{problem}</Badge>}
                {source && (
                  <span className="hint truncate taps-source" title={source}>
                    {source}
                  </span>
                )}
              </ListRow>
            </li>
          );
        })}
      </ol>
    </div>
  );
}
