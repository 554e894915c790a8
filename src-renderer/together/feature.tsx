import type { ReactNode } from 'react';
import { following } from '@shared/commands/together';
import { useTopic } from '../bridge';
import type { Feature } from '../shell/feature';
import { Badge } from '../ui';
import { SideBySide } from './SideBySide';

function DrivingAll(): ReactNode {
  const phones = useTopic(following) ?? [];
  const behind = phones.filter(({ missed }) => missed).length;
  return (
    phones.length > 0 && (
      <Badge tone={behind > 0 ? 'warning' : 'accent'}>
        Driving {phones.length} phones{behind > 0 && `, ${behind} out of step`}
      </Badge>
    )
  );
}

export const feature: Feature = { order: 85, SideBySide, Indicators: DrivingAll };
