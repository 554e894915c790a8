/** Steps from every kind of caller with faults injected, judged by the phone's own record of clicks. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { assert, tap } from '@shared/commands/actions';
import { runAgent } from '@shared/commands/agent';
import * as flows from '@shared/commands/flows';
import { endSession } from '@shared/commands/outside-agents';
import { phoneAction } from '@shared/commands/phone-tools';
import type { RunEvent } from '@shared/events';
import { act, finish } from './agent-script';
import { startModelEndpoint } from './model-endpoint';
import { consoleDriver, hostDriver } from './seeded-drivers';
import { startVirtualPhone, type StagedElement, type StagedScreen } from './virtual-phone';

const CALLERS = ['cli', 'http', 'mcp', 'flow', 'literal', 'model'] as const;
const CONSOLE_CALLERS = ['cli', 'flow', 'literal', 'model'] as const;
/** `timed-shift` comes at any moment, so it alone can fall inside the window for a wrong tap. */
export const FAULTS = [
  'none',
  'shift',
  'timed-shift',
  'spinner',
  'crash',
  'late-error',
  'link-drop',
  'take-over',
] as const;
type Fault = (typeof FAULTS)[number];
const LATE_ERROR_MS = 1500;
const LABELS = ['Alpha', 'Bravo', 'Charlie', 'Delta'];
const LAST = 'Finish';
const SIZE = { width: 540, height: 960 };
const SHUFFLE: [number, number] = [450, 820];

export interface SeededOptions {
  seed: number;
  /** It ends after so many steps or minutes, whichever comes first. */
  steps: number;
  minutes?: number;
  faults: readonly Fault[];
  source: 'live' | 'dump';
  /** Of the real pace's times. Zero is the quick phone. */
  factor: number;
  video?: boolean;
  inConsole?: boolean;
}

/** A row is a check box, so that a tap on it has an effect. Delta has none. */
function layout(order: string[], fault: Fault, turns = 1): StagedScreen {
  const endings: Partial<Record<Fault, StagedElement['onClick']>> = {
    crash: { crash: true },
    'late-error': { afterMs: LATE_ERROR_MS, show: { name: 'error', elements: [{ text: 'Error' }] } },
  };
  const ending = endings[fault] ?? { show: { name: 'done', elements: [{ text: 'All done' }] } };
  const row = (text: string, at: number): StagedElement => ({
    ...{ text, class: 'Button', clickable: true, checkable: text !== LAST && text !== 'Delta' },
    bounds: [20, 100 + at * 130, 520, 220 + at * 130],
    ...(text === LAST && { onClick: ending }),
  });
  const onClick = turns > 0 ? { show: layout(turned(order), fault, turns - 1) } : undefined;
  const shuffle: StagedElement = { text: 'Shuffle', clickable: true, bounds: [360, 780, 530, 860], onClick };
  return { name: order.join(), elements: [...order.map(row), shuffle] };
}

/** Every button takes another's place. */
const turned = (order: string[]) => [...order.slice(1), order[0]!];

export async function runSeededSteps(options: SeededOptions) {
  const { seed, steps, minutes = Infinity, faults, source, factor, video = true, inConsole } = options;
  const [phone, model] = await Promise.all([startVirtualPhone(), startModelEndpoint()]);
  const report = {
    ...{ steps: 0, taps: 0, runs: 0, passed: 0 },
    wrongTaps: [] as string[],
    falsePasses: [] as string[],
    /** For each tap that a timed shift misled, how long before it the layout shifted. */
    misledMs: [] as number[],
    /** For each tap that a tree let go, how long before it that tree was read on the phone. */
    treeAgesMs: [] as number[],
  };
  let onEvent: (event: RunEvent) => void = () => {};
  await phone.setFault('no-scrcpy', !video);
  await phone.setSize(SIZE);
  const driver = await (inConsole ? consoleDriver : hostDriver)({
    ...{ device: phone.address, source, env: model.env() },
    onEvent: (event) => {
      if (event.type === 'step-end') report.steps++;
      onEvent(event);
    },
  });
  const callers = inConsole ? CONSOLE_CALLERS : CALLERS;
  const episodes = fc.sample(
    fc.record({
      order: fc.shuffledSubarray([...LABELS, LAST], { minLength: 5 }),
      taps: fc.shuffledSubarray(LABELS, { minLength: 1, maxLength: 3 }),
      at: fc.nat(3),
      chance: fc.nat(99),
    }),
    { seed, numRuns: steps, unbiased: true },
  );
  const setPace = async (spinner: 'corner' | false) => {
    await phone.setPace(factor ? 'real' : 'quick', { factor: factor || 1, spinner });
    await phone.setIdleTimeout(Math.max(1000, 2000 * factor));
  };
  const endsAt = performance.now() + minutes * 60_000;

  try {
    for (const [number, { order, taps, at, chance }] of episodes.entries()) {
      if (report.steps >= steps || performance.now() > endsAt) break;
      // Every pairing of a caller and a fault comes in turn, from a place that the seed chooses.
      const turn = number + seed;
      const caller = callers[turn % callers.length]!;
      const fault = faults[(turn + Math.floor(turn / faults.length)) % faults.length]!;
      const wanted = [...taps, LAST];
      await setPace(false);
      await driver.change(() => phone.stage(layout(order, fault)));
      const before = await phone.state();
      const shifted = layout(turned(order), fault);
      if (fault === 'shift') await phone.stage(shifted, { afterRead: true });

      const inject = async () => {
        const stepMs = (source === 'live' ? 400 : 3000) * Math.max(factor, 0.3);
        if (fault === 'timed-shift') await sleep((stepMs * chance) / 100).then(() => phone.stage(shifted));
        if (fault === 'spinner') await setPace('corner');
        if (fault === 'link-drop') await phone.unplug().then(() => phone.plug());
        if (fault === 'take-over') await driver.takeOver?.(SHUFFLE);
      };
      let [injected, begun] = [Promise.resolve(), 0];
      const aimed: Array<{ label: string; evidence?: string }> = [];
      onEvent = (event) => {
        if (event.type === 'step-end' && event.result.sent && event.result.targets[0]?.by === 'tree')
          aimed.push({ label: event.result.targets[0].node!.text, evidence: event.result.confirmedBy });
        if (event.type === 'step-start' && /tap/.test(event.action) && begun++ === at % wanted.length)
          injected = inject();
      };

      const absent = { crash: LAST, 'late-error': 'Error' }[fault as string];
      const check = absent ? { textAbsent: absent } : { textPresent: 'All done' };
      let outcome: string | undefined;
      // A refusal, as while a person has taken over, sends nothing.
      const attempt = (...call: Parameters<typeof driver.call>) => driver.call(...call).catch(() => null);
      if (caller === 'flow') {
        const lines = [...wanted.map((text) => `tap: ${text}`), `assert: ${JSON.stringify(check)}`];
        const file = join(driver.home, 'flow.yaml');
        writeFileSync(file, `timeoutMs: 1000\nsteps:\n  - ${lines.join('\n  - ')}`);
        outcome = (await attempt(flows.run, { what: [file] }))?.outcome;
      } else if (caller === 'literal') {
        const proof = absent ? `check that "${absent}" is not visible` : 'check that "All done" is visible';
        const prompt = [...wanted.map((text) => `tap "${text}"`), proof].join(', then ');
        outcome = (await attempt(runAgent, { prompt, planner: 'literal' }))?.outcome;
      } else if (caller === 'model') {
        model.play([...wanted.map((text) => act('tap', { target: { text } })), finish(check)]);
        outcome = (await attempt(runAgent, { prompt: 'Do it', policy: 'tree-only' }))?.outcome;
      } else if (caller === 'cli') {
        for (const text of wanted) await attempt(tap, { target: { text } });
      } else {
        const client = { surface: caller, actor: 'outside-agent', session: { id: caller } } as const;
        for (const label of wanted) await attempt(phoneAction, { action: 'tap', label }, client);
        await attempt(assert, check, client);
        outcome = (await driver.call(endSession, {}, client)).runs[0]?.status;
      }
      await injected.catch(() => {});
      if (fault === 'late-error') await sleep(LATE_ERROR_MS);
      await driver.release();
      onEvent = () => {};

      const [after, reads] = await Promise.all([phone.state(), phone.treeReads()]);
      const clicks = after.clicks.slice(before.clicks.length).filter(({ label }) => label !== 'Shuffle');
      const labels = aimed.map(({ label }) => label);
      const story = `episode ${number} (${caller}, ${fault}): aimed at ${labels.join()}, clicked ${clicks.map(({ label }) => label).join()}`;
      report.taps += clicks.length;
      // Taps may be lost with the link, so the clicks must be among those aimed at, in their order.
      let next = 0;
      for (const { label, time } of clicks) {
        const found = labels.indexOf(label, next);
        const isRight =
          found >= 0 && wanted.includes(label) && (found === next || clicks.length < aimed.length);
        next = isRight ? found + 1 : next + 1;
        const read = reads.findLast((each) => each.time <= time);
        if (aimed[next - 1]?.evidence === 'tree' && read)
          report.treeAgesMs.push(Math.round(time - read.time));
        if (isRight) continue;
        const sinceMs = Math.round(time - after.changes.findLast((each) => each.time <= time)!.time);
        if (fault === 'timed-shift') report.misledMs.push(sinceMs);
        else report.wrongTaps.push(`${story}, ${sinceMs} ms after a change`);
      }
      if (outcome) report.runs++;
      if (outcome !== 'passed') continue;
      report.passed++;
      const shown = after.changes.slice(before.changes.length).map(({ name }) => name);
      const crashed = fault === 'crash' && clicks.some(({ label }) => label === LAST);
      if (absent ? crashed || shown.includes('error') : !shown.includes('done'))
        report.falsePasses.push(story);
    }
    return report;
  } finally {
    await driver.close();
    await Promise.all([phone.stop(), model.close()]);
  }
}
