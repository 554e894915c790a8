import { readThroughSession } from '@main/device/tree/appium-session';
import { openRecord, recogniseRecord } from '@main/diagnostics/taps/open-record';
import { looksAlike } from '@main/diagnostics/taps/pictures';
import { watchTouches, type Watcher } from '@main/diagnostics/taps/watch';
import { pause } from '@main/support/waiting';
import { monotonicNow } from '@shared/clock';
import * as specs from '@shared/commands/taps';
import { TapscopeError } from '@shared/errors';
import { diagnoseOffset } from '@shared/geometry/offset/doctor';
import { factsOf, usualScreenFor } from '@shared/geometry/offset/facts';
import { readPairs } from '@shared/geometry/offset/read-pairs';
import { point } from '@shared/geometry/spaces';
import { foreignTouches, foreignTrees } from '@shared/rewind';
import { watchNews, type SourceStatus, type Touch } from '@shared/taps/model';
import { TOOL_NAMES } from '@shared/taps/tools';
import type { UiTree } from '@shared/tree/model';
import { webFactsFor } from '@shared/tree/web/pages';
import { implement, onPhone, type Command, type CommandContext, type Services } from './command';

/** A tap's line reaches the log a moment after the tap. */
const lastLinesMs = 300;

function toList(touches: Touch[], notes: string[], sources: SourceStatus[] = []): specs.TapList {
  return {
    taps: touches.filter(({ kind }) => kind !== 'swipe'),
    swipes: touches.filter(({ kind }) => kind === 'swipe'),
    sources,
    notes,
  };
}

export function createTapCommands({ bus, phones, control }: Services): Command[] {
  /** The test that is being watched must find UiAutomation free. A run of ours keeps it. */
  async function makeWay(serial: string): Promise<void> {
    if (!control.stateOf(serial).driver) await phones.device(serial).sources.release();
  }

  /** Whoever watches, the touches also go to the rewind buffer's timeline. */
  async function watch(
    context: CommandContext,
    logs: string[],
    watcher: Watcher,
    signal: AbortSignal,
  ): Promise<void> {
    const phone = await context.phone().catch((error: unknown) => {
      if (logs.length === 0 || context.device) throw error;
      watcher.note('No phone was chosen, so only the logs were read.');
      return null;
    });
    if (phone) await makeWay(phone.serial);
    const touch = (seen: Touch): void => {
      watcher.touch(seen);
      if (!phone) return;
      const { id, tool, at, durationMs } = seen;
      const points = [seen.point, seen.to].flatMap((each) => (each ? point('input', ...each) : []));
      const mark = {
        id,
        tool: TOOL_NAMES[tool],
        at: at ?? monotonicNow(),
        durationMs: durationMs ?? 0,
        points,
      };
      bus.publish(foreignTouches, { serial: phone.serial, displayId: phone.displayId, touch: mark });
    };
    const paths = logs.map((path) => context.path(path));
    await watchTouches(phone, paths, { ...watcher, touch }, signal);
  }

  async function watchFor(seconds: number, logs: string[], context: CommandContext): Promise<specs.TapList> {
    const touches = new Map<string, Touch>();
    const notes: string[] = [];
    let sources: SourceStatus[] = [];
    const over = new AbortController();
    const signal = AbortSignal.any([context.signal, over.signal]);
    const watcher: Watcher = {
      touch: (touch) => void touches.set(touch.id, touch),
      sources: (now) => void (sources = now),
      note: (text) => void notes.push(text),
      ready() {
        context.progress(`Watching for ${seconds} s.`);
        void pause(seconds * 1000 + lastLinesMs, signal).then(() => over.abort());
      },
    };
    await watch(context, logs, watcher, signal);
    context.signal.throwIfAborted();
    return toList([...touches.values()], notes, sources);
  }

  return [
    implement(specs.listTaps, async ({ from, seconds, follow }, context) => {
      if (from === undefined && seconds !== undefined) return watchFor(seconds, follow, context);
      if (from === undefined || seconds !== undefined || follow.length > 0) {
        throw new TapscopeError('usage', 'Give either --from or --seconds.', {
          cure: '--from FILE reads a record; --seconds N watches the phone, and with --follow FILE a growing log too.',
        });
      }
      const { touches, notes } = await openRecord(context.path(from), context.signal);
      return toList(touches, notes);
    }),

    implement(specs.openTapRecord, ({ path }, context) => openRecord(context.path(path), context.signal)),

    implement(specs.recogniseTapRecord, ({ path }, context) => recogniseRecord(context.path(path))),

    implement(specs.watchTaps, ({ watchId, follow }, context) => {
      const watcher: Watcher = {
        touch: (touch) => bus.publish(watchNews, { watchId, touch }),
        sources: (sources) => bus.publish(watchNews, { watchId, sources }),
        note: (note) => bus.publish(watchNews, { watchId, note }),
      };
      return watch(context, follow, watcher, context.signal);
    }),

    onPhone(specs.readSessionTree, async (phone, _, context) => {
      const [capturedAt, { epoch }] = [monotonicNow(), await phone.geometry()];
      const reading = await readThroughSession(phone.adb, phone.displayId, context.signal);
      if (!reading) return null;
      const { status, reason, nodes } = reading;
      const durationMs = monotonicNow() - capturedAt;
      const tree: UiTree = { status, reason, nodes, source: 'uiautomator2', capturedAt, durationMs, epoch };
      bus.publish(foreignTrees, { serial: phone.serial, displayId: phone.displayId, tree });
      return tree;
    }),

    onPhone(specs.readTreeOfPicture, async (phone, { picture }, context) => {
      const { signal } = context;
      const stillShown = async (): Promise<boolean> =>
        looksAlike(picture, (await phone.capture({ signal })).bytes);
      if (!(await stillShown())) return null;
      const tree =
        (await context.call(specs.readSessionTree, {})) ?? (await phone.screen.look({ signal })).tree;
      await makeWay(phone.serial);
      return (await stillShown()) ? tree : null;
    }),

    onPhone(specs.readTouchMarks, async ({ adb }, _, { signal }) => {
      const isOn = async (mark: specs.TouchMark): Promise<boolean> =>
        (await adb.run(['settings', 'get', 'system', mark], { signal })).stdout.trim() === '1';
      return { show_touches: await isOn('show_touches'), pointer_location: await isOn('pointer_location') };
    }),

    onPhone(specs.switchTouchMark, async ({ device }, { mark, on }, context) => {
      await device.changes.put('system', mark, on ? '1' : '0', specs.touchMarks[mark]);
      return context.call(specs.readTouchMarks, {});
    }),

    implement(specs.diagnosePairs, async (args, context) => {
      const { pairs: text, screen, density, panel, webview, ...rest } = args;
      const pairs = readPairs(text);
      const phone = !screen && context.device ? await context.phone() : null;
      const geometry = await phone?.geometry();
      // The tool that missed may still be at work, and must keep UiAutomation.
      const mayRead = phone && !webview && (await phone.device.sources.isFree(context.signal));
      const tree = mayRead ? (await phone.screen.look({ signal: context.signal })).tree : null;
      const web = webview ? { web: { view: webview, space: null } } : tree && webFactsFor(tree, pairs);
      const known = geometry ? factsOf(geometry) : { screen: screen ?? usualScreenFor(pairs) };
      const facts = { ...known, ...web, ...rest, ...(density && { density }), ...(panel && { panel }) };
      return { ...diagnoseOffset(pairs, facts), screenAssumed: !screen && !geometry };
    }),
  ];
}
