import { openTapRecord, recogniseTapRecord } from '@shared/commands/taps';
import { call, pathOf, pickOpen } from '../bridge';
import { clearDoctor } from '../coordinates/doctor/store';
import { showView } from '../coordinates/store';
import { openSnapshotFiles } from '../inspector/snapshots';
import { useWorkspace } from '../shell/workspace';
import { setMode, unfreeze, useStage } from '../stage/store';
import { missedItsElement } from './it-missed';
import { chooseTouch, leaveScene } from './scenes';
import { followLogs, setRecord, useTaps } from './store';

/** Opens on the first tap that the record itself shows to have missed, or else on the last, where tests fail. */
async function openRecord(path: string): Promise<void> {
  const record = await call(openTapRecord, { path });
  if (useStage.getState().mode === 'watch') setMode('inspect');
  clearDoctor();
  setRecord(record);
  showView('touch');
  const first =
    record.touches.find(missedItsElement) ?? record.touches.findLast(({ kind }) => kind !== 'swipe');
  if (first) await chooseTouch(first);
}

export function closeRecord(): void {
  leaveScene();
  setRecord(null);
}

export async function chooseRecord(folder = false): Promise<void> {
  const [path] = await pickOpen({ title: 'Open a record of Midscene, Appium or Maestro', folder });
  if (path !== undefined) await openRecord(path);
}

export async function chooseLogToFollow(folder = false): Promise<void> {
  const [path] = await pickOpen({ title: 'Follow a log of Midscene, Appium or Maestro', folder });
  if (path === undefined) return;
  followLogs([...useTaps.getState().follow, path]);
  startWatching();
}

export function startWatching(): void {
  setMode('watch');
  if (useWorkspace.getState().device) unfreeze();
  showView('touch');
}

/** A file is taken by what it holds, since logs and JSON have no names of their own. */
export async function dropRecord([file, another]: File[]): Promise<boolean> {
  if (!file || another) return false;
  const path = pathOf(file);
  const kind = await call(recogniseTapRecord, { path });
  if (kind !== null) await (kind === 'tree' ? openSnapshotFiles([path]) : openRecord(path));
  return kind !== null;
}
