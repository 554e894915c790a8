import {
  ArrowLeft,
  Camera,
  ChevronDown,
  ChevronLeft,
  ChevronRight,
  ChevronUp,
  Circle,
  CircleDot,
  Power,
  RotateCw,
  Square,
  type LucideIcon,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { KEY } from '@shared/keys';
import { Slot } from '../shell/Slot';
import { useMenu } from '../shell/use-menu';
import { IconButton, MoreButton } from '../ui';
import { rotate, saveScreenshot } from './device-actions';
import { useStage } from './store';
import { pressKey } from './touches';

type Key = [icon: LucideIcon, label: string, keyCode: number];

const navigation: Key[] = [
  [ArrowLeft, 'Back', KEY.BACK],
  [Circle, 'Home', KEY.HOME],
  [Square, 'Recents', KEY.APP_SWITCH],
];
const pad: Key[] = [
  [ChevronUp, 'D-pad up', KEY.DPAD_UP],
  [ChevronLeft, 'D-pad left', KEY.DPAD_LEFT],
  [CircleDot, 'D-pad select', KEY.DPAD_CENTER],
  [ChevronRight, 'D-pad right', KEY.DPAD_RIGHT],
  [ChevronDown, 'D-pad down', KEY.DPAD_DOWN],
];

const padId = 'stage-pad';

export function showPad(): void {
  const element = document.getElementById(padId);
  element?.showPopover();
  element?.querySelector('button')?.focus();
}

function Keys({ keys }: { keys: Key[] }): ReactNode {
  return keys.map(([icon, label, keyCode]) => (
    <IconButton key={label} icon={icon} label={label} onClick={() => pressKey(keyCode)} />
  ));
}

/** The phone's own buttons, beside its picture. The rarer ones are in the menu. */
export function Rail(): ReactNode {
  const frozen = useStage((stage) => stage.frozen !== null);
  const watching = useStage((stage) => stage.mode === 'watch');
  const menu = useMenu('phone');
  return (
    <fieldset className="stack stage-rail" aria-label="Phone buttons">
      <fieldset disabled={frozen || watching}>
        <Keys keys={navigation} />
        <hr />
        <IconButton icon={RotateCw} label="Rotate" run={rotate} />
        <IconButton icon={Power} label="Power" onClick={() => pressKey(KEY.POWER)} />
        <div id={padId} className="floating" popover="auto">
          <Keys keys={pad} />
        </div>
      </fieldset>
      <hr />
      <fieldset disabled={frozen}>
        <IconButton icon={Camera} label="Save a screenshot" run={saveScreenshot} />
        <Slot name="StageTools" />
      </fieldset>
      <MoreButton of="the phone" menu="Phone" groups={menu} />
    </fieldset>
  );
}
