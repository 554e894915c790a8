import { useEffect, useRef } from 'react';
import { followTree, treeNews } from '@shared/commands/inspector';
import { inspectorSettings } from '@shared/settings/inspector';
import { call, subscribe, useSettings } from '../bridge';
import { useWorkspace } from '../shell/workspace';
import { useStage } from '../stage/store';
import { noLiveTree, syncTree, useInspector } from './store';

/** Reads trees only while something shows them, since each reading takes UiAutomation from other tools. */
export function TreeFollower(): null {
  const { device, display, tab, presentation, grid } = useWorkspace();
  const live = useStage(({ frozen, liveGeometry }) => frozen === null && liveGeometry !== null);
  const inspecting = useStage(({ mode }) => mode === 'inspect');
  const alwaysBoxes = useInspector((state) => state.alwaysBoxes);
  const refreshes = useInspector((state) => state.refreshes);
  const [{ source, allowUiAutomator2 }] = useSettings(inspectorSettings);
  const wanted =
    device !== null &&
    live &&
    !presentation &&
    !grid &&
    (tab === 'inspector' || tab === 'coordinates' || inspecting || alwaysBoxes);
  const served = useRef(refreshes);

  useEffect(
    () =>
      useStage.subscribe((now, before) => {
        if (now.frozen !== before.frozen || now.geometry !== before.geometry) syncTree();
      }),
    [],
  );

  useEffect(() => {
    if (!wanted) return undefined;
    const unsubscribe = subscribe(treeNews, ({ serial, displayId, tree, reading, stale }) => {
      if (serial !== device || displayId !== display) return;
      useInspector.setState((state) => ({
        live: { tree: tree === undefined ? state.live.tree : tree, reading, stale },
      }));
      syncTree();
    });
    // Nobody tells any longer whether the tree fits the picture.
    return () => {
      unsubscribe();
      useInspector.setState({ live: noLiveTree });
      syncTree();
    };
  }, [wanted, device, display]);

  useEffect(() => {
    if (!wanted) return undefined;
    const stop = new AbortController();
    const fresh = served.current !== refreshes;
    served.current = refreshes;
    useInspector.setState({ failure: null });
    call(followTree, { fresh }, { device, display, signal: stop.signal }).catch((failure: unknown) => {
      if (stop.signal.aborted) return;
      useInspector.setState({ failure, live: noLiveTree });
      syncTree();
    });
    return () => stop.abort();
  }, [wanted, device, display, refreshes, source, allowUiAutomator2]);

  return null;
}
