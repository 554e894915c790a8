import './together.css';
import { LayoutGrid } from 'lucide-react';
import { useCallback, useEffect, useRef, useState, type ReactNode } from 'react';
import { driveAll } from '@shared/commands/together';
import { fitInside } from '@shared/geometry/sizes';
import type { DisplayGeometry, Size } from '@shared/geometry/spaces';
import { call } from '../bridge';
import { leadWith, useWorkspace } from '../shell/workspace';
import { Rail } from '../stage/Rail';
import { setMode, usualScreen } from '../stage/store';
import { EmptyState, useWork } from '../ui';
import { arrange, gap } from './arrange';
import { setDriven, useChosenPhones, useTogether } from './store';
import { Tile } from './Tile';
import { Toolbar } from './Toolbar';

/** Of a tile's header and footer, as `together.css` has them. */
const heights = { header: 42, footer: 84 };

/** Drive all lasts only while its phones are in sight. */
function useDriveAll(): void {
  const driven = useTogether((state) => state.driven);
  useWork(
    (signal) =>
      driven &&
      call(driveAll, { serials: driven }, { signal }).finally(() => signal.aborted || setDriven(null)),
    [driven],
  );
  useEffect(() => () => setDriven(null), []);
}

export function SideBySide(): ReactNode {
  const phones = useChosenPhones();
  const serials = phones.map(({ serial }) => serial);
  const reports = useTogether(({ driven, running, result }) => (driven ?? running ?? result) !== null);
  const { device, display } = useWorkspace();
  const field = useRef<HTMLDivElement>(null);
  const [room, setRoom] = useState<Size>({ width: 1, height: 1 });
  const [geometries, setGeometries] = useState<Record<string, DisplayGeometry>>({});
  const onGeometry = useCallback(
    (serial: string, geometry: DisplayGeometry) => setGeometries((old) => ({ ...old, [serial]: geometry })),
    [],
  );
  const lead = serials.find((serial) => serial === device) ?? serials[0];
  useDriveAll();
  useEffect(() => {
    if (lead) leadWith(lead);
  }, [lead, device, display]);
  useEffect(() => {
    setMode('drive');
    const observer = new ResizeObserver(([entry]) => entry && setRoom(entry.contentRect));
    if (field.current) observer.observe(field.current);
    return () => observer.disconnect();
  }, []);

  const sizeOf = (serial: string): Size => geometries[serial]?.input ?? usualScreen;
  const ratios = serials.map(sizeOf).map(({ width, height }) => width / height);
  // At the height of the upright phones, a tablet on its side would take the room of four.
  const widest = ratios.some((ratio) => ratio < 1) ? 1 : Math.max(...ratios);
  const shapes = ratios.map((ratio) => Math.min(ratio, widest));
  const { height, width } = arrange(shapes, room, heights.header + (reports ? heights.footer : 0));
  return (
    <div className="together">
      <Toolbar serials={serials} />
      <div ref={field} className="together-field">
        {phones.length === 0 && (
          <EmptyState icon={LayoutGrid} title="No phone is chosen">
            Plug one in, or choose some from the list above.
          </EmptyState>
        )}
        <div className="together-tiles unless-empty" style={{ gap, maxWidth: width }}>
          {phones.map((phone) => {
            const fitted = fitInside(sizeOf(phone.serial), { width: widest * height, height });
            return (
              <Tile
                key={phone.serial}
                device={phone}
                geometry={geometries[phone.serial]}
                view={{ width: fitted.width, height: fitted.height }}
                reports={reports}
                onGeometry={onGeometry}
              />
            );
          })}
        </div>
      </div>
      {lead && <Rail />}
    </div>
  );
}
