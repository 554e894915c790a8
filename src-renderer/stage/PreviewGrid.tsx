import { LayoutGrid } from 'lucide-react';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { isVirtual } from '@shared/devices';
import type { Size } from '@shared/geometry/spaces';
import { useDevices, type NamedDevice } from '../shell/devices';
import { showDevice } from '../shell/workspace';
import { Badge, EmptyState, Spinner } from '../ui';
import { Player } from './player/player';

const quality = { maxSize: 640, maxFps: 15, bitRate: 1_000_000 };

function Preview({ device }: { device: NamedDevice }): ReactNode {
  const { serial, name } = device;
  const holder = useRef<HTMLDivElement>(null);
  const [size, setSize] = useState<Size | null>(null);
  useEffect(() => {
    if (!holder.current) return undefined;
    const player = new Player(holder.current, { serial, display: 0, quality, preview: true }, (event) => {
      if (event.type === 'showing') setSize(event.size);
    });
    return () => player.close();
  }, [serial]);
  return (
    <button
      type="button"
      className="stage-preview"
      data-showing={size !== null}
      onClick={() => showDevice(serial)}
    >
      <div
        ref={holder}
        className="stage-preview-video"
        style={{ aspectRatio: size ? `${size.width} / ${size.height}` : '9 / 20' }}
      />
      <span className="row">
        {!size && <Spinner label="Starting the video" />}
        <span className="truncate">{name}</span>
        {isVirtual(device) && <Badge tone="accent">Virtual</Badge>}
      </span>
      <span className="hint truncate">{serial}</span>
    </button>
  );
}

export function PreviewGrid(): ReactNode {
  const devices = useDevices().filter(({ state }) => state === 'ready');
  if (devices.length === 0) {
    return (
      <EmptyState icon={LayoutGrid} title="No device is ready">
        Each connected device shows its live picture here.
      </EmptyState>
    );
  }
  return (
    <div className="stage-grid">
      {devices.map((device) => (
        <Preview key={device.serial} device={device} />
      ))}
    </div>
  );
}
