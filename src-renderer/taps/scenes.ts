/** Finds the screen that a touch was made on, and puts it on the stage. */
import { takeThumbnail } from '@shared/commands/coordinates';
import { plainGeometry } from '@shared/geometry/display';
import { usualScreenFor } from '@shared/geometry/offset/facts';
import { formatSize, sameSize } from '@shared/geometry/sizes';
import type { DisplayGeometry } from '@shared/geometry/spaces';
import type { Observation } from '@shared/observation';
import { describeTouch, type StoredScreen, type Touch } from '@shared/taps/model';
import { call } from '../bridge';
import { stopMarking } from '../coordinates/doctor/store';
import { showView } from '../coordinates/store';
import { displayKey, showBefore, useRewind } from '../rewind/store';
import { showGrid, useWorkspace } from '../shell/workspace';
import { freeze, takeOffStage, useStage } from '../stage/store';
import { setExplained, setRecord, setScene, useTaps, type Scene } from './store';

function observationOf(
  touch: Touch,
  geometry: DisplayGeometry,
  { picture, tree }: StoredScreen,
): Observation {
  return { id: touch.id, serial: '', at: touch.at ?? 0, geometry, picture, tree, foreground: null };
}

/** Also marks the touch on the timeline. */
function rewindTo(touch: Touch): Promise<Observation | null> | null {
  const { device, display } = useWorkspace.getState();
  if (device === null || touch.at === null) return null;
  const mark = useRewind.getState().marks[displayKey(device, display)]?.find(({ id }) => id === touch.id);
  return showBefore(touch.at, `Just before ${describeTouch(touch)}`, mark);
}

async function sceneOf(touch: Touch): Promise<Scene> {
  const { record } = useTaps.getState();
  const stored = touch.screenId === null ? undefined : record?.screens[touch.screenId];
  const screen = touch.screen ?? stored?.picture?.size;
  if (stored && screen) {
    const caveat = stored.after ? 'This picture is from after the tap, when the next step failed.' : null;
    return { touch, observation: observationOf(touch, plainGeometry(screen, touch.density), stored), caveat };
  }
  const past = record ? null : await rewindTo(touch);
  if (past) return { touch, observation: past, caveat: null };

  const why = record ? 'The record has no picture of this tap' : 'The video no longer holds that moment';
  const { liveGeometry } = useStage.getState();
  if (liveGeometry && sameSize(screen ?? liveGeometry.input, liveGeometry.input)) {
    const picture = await call(takeThumbnail, {});
    const caveat = `${why}, so it is drawn on the phone’s screen as it is now. Bring the app to the same screen, and choose the tap again.`;
    return { touch, observation: observationOf(touch, liveGeometry, { picture, tree: null }), caveat };
  }
  const points = (record?.touches ?? [touch]).flatMap(({ point }) =>
    point ? { intended: point, actual: null } : [],
  );
  const size = screen ?? usualScreenFor(points);
  const caveat = `${why}.${screen ? '' : ` It gives no screen size, so ${formatSize(size)} is assumed.`}`;
  return {
    touch,
    observation: observationOf(touch, plainGeometry(size, touch.density), { picture: null, tree: null }),
    caveat,
  };
}

export function showScene(scene: Scene): void {
  setScene(scene);
  showView('touch');
  showGrid(false);
  if (useStage.getState().frozen?.observation !== scene.observation)
    freeze(describeTouch(scene.touch), scene.observation);
}

/** Takes the chosen touch's screen away, if that is what is shown. */
export function leaveScene(): void {
  takeOffStage(useTaps.getState().scene?.observation);
}

let wanted: string | null = null;

export async function chooseTouch(touch: Touch): Promise<void> {
  wanted = touch.id;
  stopMarking();
  const scene = await sceneOf(touch);
  if (wanted !== touch.id) return;
  setExplained(null);
  showScene(scene);
}

/** A touch that is chosen on the timeline is chosen in the list too. */
export function followTimeline(): () => void {
  return useRewind.subscribe(({ shown, chosen }, before) => {
    const touch = useTaps.getState().touches.find(({ id }) => id === chosen?.id);
    if (!touch || !shown || shown === before.shown) return;
    setRecord(null);
    setScene({ touch, observation: shown, caveat: null });
    showView('touch');
  });
}
