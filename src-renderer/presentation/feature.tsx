import './presentation.css';
import { Minimize2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Feature } from '../shell/feature';
import { useStage } from '../stage/store';
import { IconButton, useWindowEvent } from '../ui';
import { LiveView } from './LiveView';
import { openReadyCheck, ReadyDialog } from './ReadyDialog';
import { ReplayView } from './ReplayView';
import { LiveSpotlight } from './Spotlight';
import { leavePresentation, usePresentation } from '../replay/store';

function leaveOnEscape(event: KeyboardEvent): void {
  if (event.key !== 'Escape' || event.isComposing || document.querySelector('dialog[open]')) return;
  // Otherwise the phone would also take it as Back.
  event.stopPropagation();
  leavePresentation();
}

function Presented(): ReactNode {
  const { replay } = usePresentation();
  const live = useStage((stage) => stage.geometry?.input);
  const screen = replay ? replay.scenes.find((scene) => scene.screen)?.screen?.geometry.input : live;
  useWindowEvent('keydown', leaveOnEscape, true);
  return (
    <div className="presented" data-landscape={screen && screen.width > screen.height}>
      {replay ? <ReplayView replay={replay} /> : <LiveView />}
      <IconButton icon={Minimize2} label="Leave presentation mode" onClick={leavePresentation} />
    </div>
  );
}

export const feature: Feature = {
  order: 75,
  Presentation: Presented,
  PresentedLayer: LiveSpotlight,
  Root: ReadyDialog,
  actions: [
    {
      title: 'Ready to present…',
      menu: 'View',
      shortcut: 'Shift+F5',
      keywords: 'demo check model lock notifications clean',
      run: openReadyCheck,
    },
  ],
};
