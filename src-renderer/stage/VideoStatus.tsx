import type { ReactNode } from 'react';
import { formatSize } from '@shared/geometry/sizes';
import { Badge } from '../ui';
import { useStage } from './store';

export function VideoFigures(): ReactNode {
  const { fps, bitsPerSecond } = useStage((stage) => stage.stats);
  const size = useStage((stage) => (stage.frozen || stage.video.mode === 'waiting' ? null : stage.videoSize));
  return (
    size && (
      <span
        title={`The video is ${formatSize(size)}, at ${(bitsPerSecond / 1e6).toFixed(1)} Mbit/s. A still screen sends no frames.`}
      >
        {fps < 0.5 ? 'Still screen' : `${Math.round(fps)} fps`}
      </span>
    )
  );
}

export function OverrideBadge(): ReactNode {
  const geometry = useStage((stage) => stage.geometry);
  return (
    geometry?.override && (
      <Badge tone="warning" title={`Size override on a ${formatSize(geometry.panel)} panel`}>
        Override {formatSize(geometry.override)}
      </Badge>
    )
  );
}
