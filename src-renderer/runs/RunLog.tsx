import { useVirtualizer } from '@tanstack/react-virtual';
import { ScrollText } from 'lucide-react';
import { useCallback, useMemo, useRef, type ReactNode } from 'react';
import { loadLogcat } from '@shared/commands/runs';
import { call } from '../bridge';
import { EmptyState, ErrorNotice } from '../ui';
import { useStored } from './use-stored';

const lineHeight = 18;

/** The logcat of the run's period. */
export function RunLog({ runId, filter }: { runId: string; filter: string }): ReactNode {
  const load = useCallback(() => call(loadLogcat, { runId }), [runId]);
  const { value: text, error } = useStored(load, runId);
  const lines = useMemo(
    () =>
      (text ?? '').split('\n').filter((line) => line && line.toLowerCase().includes(filter.toLowerCase())),
    [text, filter],
  );
  const scroller = useRef<HTMLElement>(null);
  // oxlint-disable-next-line react/incompatible-library -- React Compiler is not used.
  const rows = useVirtualizer({
    count: lines.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => lineHeight,
  });
  if (error !== undefined) return <ErrorNotice error={error} />;
  if (text !== undefined && lines.length === 0) {
    return (
      <EmptyState icon={ScrollText} title={filter ? 'No line matches' : 'No logcat is stored for this run'} />
    );
  }
  return (
    <section ref={scroller} className="scroll runs-log mono" aria-label="Logcat of the run">
      <div style={{ height: rows.getTotalSize() }}>
        {rows.getVirtualItems().map(({ index, start }) => (
          <div
            key={index}
            style={{ top: start }}
            data-level={/ ([EFW]) /.exec(lines[index]?.slice(0, 44) ?? '')?.[1]}
          >
            {lines[index]}
          </div>
        ))}
      </div>
    </section>
  );
}
