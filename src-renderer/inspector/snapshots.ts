import { openSnapshot, readTree, saveSnapshot, takeSnapshot } from '@shared/commands/inspector';
import { TapscopeError } from '@shared/errors';
import { plainGeometry } from '@shared/geometry/display';
import type { Size } from '@shared/geometry/spaces';
import { SNAPSHOT_EXTENSION } from '@shared/tree/snapshot';
import { call, nameOf, pathOf, pickOpen, pickSave } from '../bridge';
import { showGrid, showTab, useWorkspace } from '../shell/workspace';
import { freeze, useStage } from '../stage/store';
import { attempt, toast } from '../ui';
import { keepBaseline, setOpened, useInspector } from './store';

const TREE_EXTENSIONS = [SNAPSHOT_EXTENSION, 'xml', 'uix', 'json', 'txt'];
const PICTURE_EXTENSIONS = ['png', 'jpg', 'jpeg', 'webp'];
const isPicture = (path: string): boolean => /\.(png|jpe?g|webp)$/i.test(path);

/** A picture or a tree that was opened alone, and waits for the other. */
let lonePath: string | null = null;

export async function openSnapshotFiles(given: string[]): Promise<void> {
  const [first] = given;
  if (first === undefined) return;
  const waiting =
    useInspector.getState().opened?.observation === useStage.getState().frozen?.observation ? lonePath : null;
  const completes =
    waiting &&
    given.length === 1 &&
    !first.endsWith(SNAPSHOT_EXTENSION) &&
    isPicture(first) !== isPicture(waiting);
  const paths = completes ? [waiting, first] : given;
  const opened = await call(openSnapshot, { paths });
  lonePath = paths.length === 1 && !first.endsWith(SNAPSHOT_EXTENSION) ? first : null;
  setOpened(opened);
  showGrid(false);
  freeze(paths.map(nameOf).join(' + '), opened.observation);
  showTab('inspector');
}

export async function chooseSnapshot(): Promise<void> {
  const filters = [
    { name: 'Snapshots, pictures and trees', extensions: [...TREE_EXTENSIONS, ...PICTURE_EXTENSIONS] },
  ];
  await openSnapshotFiles(
    await pickOpen({ title: 'Open a snapshot, or a picture with its XML', multiple: true, filters }),
  );
}

/** Text and JSON files are taken only beside a picture: alone they are more likely logs or flows. */
export function dropSnapshot(files: File[]): boolean {
  if (!files.some(({ name }) => isPicture(name) || /\.(tapsnap|xml|uix)$/i.test(name))) return false;
  attempt(() => openSnapshotFiles(files.map(pathOf)));
  return true;
}

export async function saveShown(): Promise<void> {
  const { frozen } = useStage.getState();
  if (!frozen && !useWorkspace.getState().device) {
    throw new TapscopeError('usage', 'There is no screen to save.', { cure: 'Connect a device first.' });
  }
  const stamp = new Date().toISOString().slice(0, 19).replace(/\D/g, '');
  const out = await pickSave({
    title: 'Save a snapshot',
    defaultName: `screen-${stamp}.${SNAPSHOT_EXTENSION}`,
    filters: [{ name: 'Tapscope snapshot', extensions: [SNAPSHOT_EXTENSION] }],
  });
  if (out === null) return;
  const saved = await (frozen
    ? call(saveSnapshot, { out, observation: frozen.observation })
    : call(takeSnapshot, { out }));
  toast(
    [`Saved ${nameOf(saved.path)}.`, ...saved.warnings].join(' '),
    saved.warnings.length > 0 ? 'warning' : 'success',
  );
}

/** Stretches the opened picture over a screen of this size. */
export function assumeScreen(screen: Size): void {
  const { frozen } = useStage.getState();
  if (!frozen) return;
  const observation = { ...frozen.observation, geometry: plainGeometry(screen) };
  setOpened({ observation, warnings: [], likelyScreen: null });
  freeze(frozen.title, observation);
}

export async function chooseBaseline(): Promise<void> {
  const [from] = await pickOpen({
    title: 'Open the earlier tree',
    filters: [{ name: 'Trees and snapshots', extensions: TREE_EXTENSIONS }],
  });
  if (from === undefined) return;
  const tree = await call(readTree, { from });
  if (tree.status === 'failed') throw new TapscopeError('tree-failed', tree.reason ?? '');
  keepBaseline(nameOf(from), tree);
}
