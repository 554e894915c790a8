import { useEffect, useRef } from 'react';
import { keepTreeCurrent, letGoOfUiAutomation } from '@shared/commands/devices';
import { followTree, treeNews } from '@shared/commands/inspector';
import { inspectorSettings } from '@shared/settings/inspector';
import { call, subscribe, useSettings } from '../bridge';
import { useWorkspace } from '../shell/workspace';
import { useStage } from '../stage/store';
import { useAnswer, useWork } from '../ui';
import { useAttention } from './attention';
import { useTreeAccess } from './sources';
import { noLiveTree, setFailure, takeNews, updateLiveTree, useInspector } from './store';

/** Shows every tree that is read. It reads only for somebody who is at the window, since a reading takes UiAutomation from other tools. */
export function TreeFollower(): null {
  const { device, display, tab, presentation } = useWorkspace();
  const live = useStage(({ frozen, liveGeometry }) => frozen === null && liveGeometry !== null);
  const mode = useStage((stage) => stage.mode);
  const alwaysBoxes = useInspector((state) => state.alwaysBoxes);
  const searching = useInspector(
    ({ query, followFocus, view }) => query !== '' || followFocus || view === 'diff',
  );
  const refreshes = useInspector((state) => state.refreshes);
  const [{ autoRefresh, releaseAfterSeconds }] = useSettings(inspectorSettings);
  const { focused, driving } = useAttention(releaseAfterSeconds);
  const { source, released, fallback } = useTreeAccess() ?? {};
  const shows = tab === 'inspector' || tab === 'taps' || mode !== 'drive' || alwaysBoxes;
  const wanted = device !== null && live && !presentation && shows;
  // In Watch mode another tool is driving, and must find UiAutomation free.
  const needs = mode !== 'watch' && (mode === 'inspect' || alwaysBoxes || (searching && tab === 'inspector'));
  const inspects = wanted && needs;
  // A tree that is at hand gives the next tap its name.
  const drives = driving && mode === 'drive' && device !== null && live;
  const reads = (inspects || drives) && focused && autoRefresh && !released;
  const isAway = !focused || mode === 'watch' || (mode === 'drive' && !driving && !inspects);
  const served = useRef(refreshes);

  useEffect(() => {
    if (!wanted) return undefined;
    const unsubscribe = subscribe(treeNews, (news) => {
      if (news.serial === device && news.displayId === display) takeNews(news);
    });
    // Nobody tells any longer whether the tree fits the picture.
    return () => {
      unsubscribe();
      updateLiveTree(noLiveTree);
    };
  }, [wanted, device, display]);

  const follow = async (signal: AbortSignal): Promise<void> => {
    if (!wanted) return;
    const fresh = served.current !== refreshes;
    served.current = refreshes;
    setFailure(null);
    await call(followTree, { fresh }, { device, display, signal }).catch((failure: unknown) => {
      if (signal.aborted) return;
      setFailure(failure);
      updateLiveTree(noLiveTree);
    });
  };
  useWork(follow, [wanted, device, display, refreshes]);

  // It fails only for want of the device, which `followTree` reports.
  useAnswer(
    null,
    (signal) =>
      reads ? call(keepTreeCurrent, { whileDriving: !inspects }, { device, display, signal }) : null,
    // A refresh also ends a dump that is waiting for the screen to rest.
    [reads, inspects, device, display, source, fallback, refreshes],
  );

  useWork(() => isAway && call(letGoOfUiAutomation, {}), [isAway, focused, mode]);

  return null;
}
