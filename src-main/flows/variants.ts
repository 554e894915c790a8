/** Makes a contact sheet: every phone at once, at its present screen or at each `capture` of a flow. */
import type { Phone } from '@main/device/phone';
import { captureScreenVariants, type VariantsRequest } from '@main/diagnostics/variants/capture-variants';
import type { TestCase } from '@main/runs/report/junit';
import { within, type CommandContext } from '@main/steps/caller';
import type { Engine } from '@main/steps/engine';
import { isBad } from '@shared/commands/flows';
import { describeError } from '@shared/errors';
import type { RunOutcome } from '@shared/events';
import { formatSize } from '@shared/geometry/sizes';
import { groupBy } from '@shared/group-by';
import { compareVariant, type ComparedScreen } from '@shared/variants/compare';
import { describeMark, describeStatus, type Sheet, type SheetRow, type Shot } from '@shared/variants/model';
import type { LoadedFlow } from './files';
import { bareResult, playFlow } from './runner';
import { lastingSerial } from './suite';

export interface SheetRequest extends Pick<VariantsRequest, 'variants' | 'ignore' | 'accepted'> {
  devices: Array<string | undefined>;
  flow?: LoadedFlow;
}

interface CapturedRow {
  row: SheetRow;
  /** As the flow wrote it, which several screens may share. */
  title: string;
  first?: ComparedScreen;
  /** Hides the run's secrets. */
  mask<Value>(value: Value): Value;
}

async function describePhone(phone: Phone, signal: AbortSignal): Promise<string> {
  const [{ input }, { stdout }] = await Promise.all([
    phone.geometry(),
    phone.adb.runLine('getprop ro.product.model; getprop ro.build.version.release', { signal }),
  ]);
  const [model, release] = stdout.trim().split(/\r?\n/);
  return `${model}, ${formatSize(input)}, Android ${release}`;
}

async function captureOn(
  engine: Engine,
  context: CommandContext,
  phone: Phone,
  request: SheetRequest,
  rows: CapturedRow[],
): Promise<string | null> {
  const { serial } = phone;
  const described = await describePhone(phone, context.signal);
  const capture = async (
    title: string,
    { signal, events }: Pick<CommandContext, 'signal' | 'events'>,
  ): Promise<void> => {
    const masker = engine.runs.active(events.runId)?.masker;
    const mask: CapturedRow['mask'] = (value) => masker?.value(value) ?? engine.vault.hide(value);
    const twins = rows.filter((each) => each.title === title).length;
    const screen = mask(twins > 0 ? `${title} (${twins + 1})` : title);
    const captured: CapturedRow = { row: { screen, serial, phone: described, shots: [] }, title, mask };
    await captureScreenVariants(phone, {
      ...request,
      signal,
      async before(variant) {
        await engine.control.ready(serial, signal);
        context.progress(`${screen}, ${variant}, on ${serial}`);
      },
      onShot({ picture, ...shot }, first) {
        if (captured.row.shots.push({ ...mask(shot), picture }) === 1)
          rows.push(Object.assign(captured, { first }));
      },
    });
  };

  if (request.flow) {
    const own = within(context, {
      device: serial,
      onCapture: (title, inner) => capture(title ?? `Screen ${rows.length + 1}`, inner),
    });
    const result = await playFlow(engine, { ...own, phone: () => Promise.resolve(phone) }, request.flow);
    if (isBad(result)) return `The flow did not come to its end. ${result.summary}`;
    return rows.length > 0 ? null : 'The flow came to no capture step.';
  }
  const { signal, surface, events } = context;
  const lease = engine.control.acquire({
    serial,
    title: 'Variants',
    actor: 'flow',
    runId: null,
    signal,
    surface,
  });
  try {
    await capture('The screen', { signal: lease.signal, events });
    return null;
  } finally {
    lease.release();
  }
}

export async function makeSheet(
  engine: Engine,
  context: CommandContext,
  request: SheetRequest,
): Promise<Sheet> {
  const lanes = await Promise.all(
    request.devices.map(async (device) => {
      const lane = { serial: device ?? '', rows: [] as CapturedRow[], problem: null as string | null };
      try {
        const phone = await engine.phones.get(device, context.display, context.env);
        lane.serial = phone.serial;
        lane.problem = await captureOn(engine, context, phone, request, lane.rows);
      } catch (error) {
        if (request.devices.length === 1 && lane.rows.length === 0) throw error;
        lane.problem = context.signal.aborted ? 'Stopped.' : describeError(error);
      }
      return lane;
    }),
  );
  const screens = groupBy(
    lanes.flatMap(({ rows }) => rows),
    ({ row }) => row.screen,
  );
  // Each phone's variants were held against its own first, and that is held against the first phone's.
  for (const [leader, ...others] of screens.values()) {
    for (const other of others) {
      const [shot] = other.row.shots;
      if (!shot || !other.first || !leader?.first) continue;
      Object.assign(shot, other.mask(compareVariant(leader.first, other.first, { ignore: request.ignore })));
    }
  }
  return {
    rows: [...screens.values()].flat().map(({ row }) => row),
    problems: lanes.flatMap(({ serial, problem }) => (problem ? { serial, message: problem } : [])),
  };
}

const OUTCOMES: Record<Shot['status'], RunOutcome> = {
  first: 'passed',
  sound: 'passed',
  marked: 'failed',
  'not-applied': 'unverified',
  // JUnit's "error": it could not be judged.
  changed: 'stopped',
  failed: 'stopped',
};

export function testCasesOf({ rows, problems }: Sheet, devices: SheetRequest['devices']): TestCase[] {
  const asked = (serial: string): string | undefined => devices.find((each) => each === serial);
  const test = (serial: string, name: string, outcome: RunOutcome, lines: string[]): TestCase => ({
    suite: `variants on ${lastingSerial(serial, asked(serial)) ?? 'the device'}`,
    name,
    // A result with no run at all would count as one that never began.
    result: { ...bareResult(name, serial, outcome, lines.join('\n')), runId: '' },
  });
  return [
    ...rows.flatMap(({ screen, serial, shots }) =>
      shots
        .filter(({ status }) => status !== 'first')
        .map((shot) =>
          test(serial, `${screen}: ${shot.title}`, OUTCOMES[shot.status], [
            `${describeStatus(shot)}.`,
            ...shot.marks.map(describeMark),
            ...shot.notes,
          ]),
        ),
    ),
    ...problems.map(({ serial, message }) => test(serial, 'Every screen is captured', 'stopped', [message])),
  ];
}
