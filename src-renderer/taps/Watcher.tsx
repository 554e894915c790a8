import { useEffect } from 'react';
import { readSessionTree, watchTaps } from '@shared/commands/taps';
import { watchNews } from '@shared/taps/model';
import { call, subscribe } from '../bridge';
import { showView } from '../coordinates/store';
import { useWorkspace } from '../shell/workspace';
import { useStage } from '../stage/store';
import { useWork } from '../ui';
import { followTimeline } from './scenes';
import { addNews, addTree, beginWatch, failWatch, forgetWatched, setRecord, useTaps } from './store';

/** One reading at a time, each time that the picture comes to rest. */
function followSessionTrees(signal: AbortSignal): void {
  let [reading, again] = [false, false];
  const read = async (): Promise<void> => {
    again = reading;
    if (reading) return;
    reading = true;
    // The list of sources says when the phone cannot be reached.
    const tree = await call(readSessionTree, {}, { signal }).catch(() => null);
    reading = false;
    if (signal.aborted) return;
    if (tree?.status === 'ok') addTree(tree);
    if (again) await read();
  };
  void read();
  const unsubscribe = useStage.subscribe((now, before) => now.settledAt !== before.settledAt && void read());
  signal.addEventListener('abort', unsubscribe);
}

/** Always mounted: watches while the stage is in Watch mode. */
export function Watcher(): null {
  const { device, display } = useWorkspace();
  const watching = useStage(({ mode }) => mode === 'watch');
  // A phone that was away when watching began is watched once it is there.
  const present = useStage(({ liveGeometry }) => liveGeometry !== null);
  const follow = useTaps((state) => state.follow);
  const readTrees = useTaps((state) => state.readTrees);

  useEffect(forgetWatched, [device, display]);

  useEffect(followTimeline, []);

  useEffect(() => {
    if (!watching) return;
    setRecord(null);
    showView('touch');
  }, [watching]);

  const watch = (signal: AbortSignal): void => {
    if (!watching || (device === null && follow.length === 0)) return;
    const watchId = crypto.randomUUID();
    subscribe(watchNews, (news) => news.watchId === watchId && addNews(news), signal);
    signal.addEventListener('abort', () => addNews({ sources: [] }));
    beginWatch();
    call(watchTaps, { watchId, follow }, { signal }).catch(
      (failure: unknown) => signal.aborted || failWatch(failure),
    );
  };
  useWork(watch, [watching, device, display, present, follow]);

  const readsTrees = watching && readTrees && device !== null;
  useWork((signal) => readsTrees && followSessionTrees(signal), [readsTrees, device, display]);

  return null;
}
