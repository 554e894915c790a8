import { expect, test } from 'vitest';
import { Observer } from '@main/device/screen/observer';
import { Timeline } from '@main/device/screen/timeline';
import { plainGeometry } from '@shared/geometry/display';
import { parseTreeXml } from '@shared/tree/parse-xml';

/** A phone whose list of windows is only as new as the last time that it was asked for. */
function fakePhone() {
  let [time, listedAt] = [1000, 0];
  const screen = { app: 'launcher', label: 'Home', duringTree: () => {} };
  const geometry = plainGeometry({ width: 1080, height: 2400 });
  const list = () => {
    listedAt = time;
    tracker.listings++;
    tracker.known = { geometry, windows: { foreground: { package: screen.app, activity: screen.label } } };
    return Promise.resolve(tracker.known);
  };
  const tracker = {
    listings: 0,
    known: undefined as any,
    latest: () => Promise.resolve({ geometry }),
    since: (from: number) => (listedAt >= from ? Promise.resolve(tracker.known) : list()),
    complete: () => Promise.resolve(tracker.known),
    reread: list,
  };
  const read = () => {
    screen.duringTree();
    const xml = `<hierarchy><node package="${screen.app}" bounds="[0,0][1080,2400]"><node text="${screen.label}" clickable="true" package="${screen.app}" bounds="[0,300][900,400]"/></node></hierarchy>`;
    const tree = { ...parseTreeXml(xml), source: 'live', capturedAt: time, durationMs: 150, epoch: 0 };
    time += 150;
    return Promise.resolve(tree);
  };
  const trees = { source: 'live', read, expectWindows: () => {} };
  const timeline = new Timeline(() => time);
  const observer = new Observer({ serial: '', timeline, tracker, camera: {}, trees } as any);
  const inFront = async () => (await observer.read({})).observation.foreground;
  return { screen, tracker, timeline, inFront };
}

test('an app that comes to the front between the list of windows and the tree is the one in front', async () => {
  const { screen, timeline, inFront } = fakePhone();
  await inFront();
  timeline.inputBegan();
  screen.duringTree = () => Object.assign(screen, { app: 'shop', label: 'Sign in' });
  expect(await inFront()).toEqual({ package: 'shop', activity: 'Sign in' });
});

test('the windows are listed again for another layout, and not for the same one', async () => {
  const { screen, tracker, inFront } = fakePhone();
  await inFront();
  await inFront();
  expect(tracker.listings).toBe(1);
  screen.label = 'All apps';
  expect(await inFront()).toEqual({ package: 'launcher', activity: 'All apps' });
});
