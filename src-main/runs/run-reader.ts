import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { isRunning } from '@main/support/is-running';
import { describeError, TapscopeError } from '@shared/errors';
import type { AssetName, RunEvent } from '@shared/events';
import type { Observation } from '@shared/observation';
import { parseStoredTree } from '@shared/runs/event-schema';
import type { RunSummary, StoredRun } from '@shared/runs/model';
import { reworded } from '@shared/runs/speech';
import { isImpossible } from '@shared/runs/timeline';
import type { UiTree } from '@shared/tree/model';
import { exactWording } from '@shared/wording';
import { parseLog, runFiles } from './run-folder';

export type AssetReader = (name: AssetName) => Promise<Uint8Array>;

/** Whether another living process is writing this run. */
export async function hasOtherWriter(folder: string): Promise<boolean> {
  const pid = Number(await readFile(join(folder, runFiles.writer), 'utf8').catch(() => 0));
  return pid > 0 && pid !== process.pid && isRunning(pid);
}

function summarise(folder: string, events: RunEvent[], running: boolean): RunSummary {
  const start = events.find((event) => event.type === 'run-start');
  const end = events.find((event) => event.type === 'run-end');
  const startedAt = events[0]?.at ?? 0;
  return {
    id: basename(folder),
    kind: start?.kind ?? 'flow',
    title: start?.title ?? basename(folder),
    serial: start?.serial ?? '',
    planner: start?.planner ?? null,
    status: end?.outcome ?? (running ? 'running' : 'interrupted'),
    ...(isImpossible(end?.error) && { impossible: true }),
    summary:
      end?.summary ?? (running ? '' : 'The log has no end: Tapscope was killed, or the disk was full.'),
    startedAt,
    durationMs: (events.at(-1)?.at ?? startedAt) - startedAt,
    steps: events.filter(({ type }) => type === 'step-start').length,
    incidents: events.filter(({ type }) => type === 'incident').length,
    pinned: existsSync(join(folder, runFiles.pinned)),
    imported: existsSync(join(folder, runFiles.imported)),
  };
}

/** Runs of 0.1.0 do not say whether somebody chose a step's caption. Where nobody did, it is the declared one. */
function upgraded(event: RunEvent): RunEvent {
  if (event.type !== 'step-start' || event.titled !== undefined) return event;
  return { ...event, titled: reworded({ ...event, targets: [] }, exactWording) !== event.caption };
}

/** A log that cannot be read at all gives an `unreadable` run, which can still be listed and removed. */
export async function readRun(folder: string, writtenHere: boolean): Promise<StoredRun> {
  const running = writtenHere || (await hasOtherWriter(folder));
  try {
    const { events, damage } = parseLog(await readFile(join(folder, runFiles.events), 'utf8'));
    return {
      summary: summarise(folder, events, running),
      events: events.map(upgraded),
      damage: running ? null : damage,
    };
  } catch (error) {
    const damage = describeError(error);
    const summary: RunSummary = { ...summarise(folder, [], false), status: 'unreadable', summary: damage };
    return { summary, events: [], damage };
  }
}

export async function readTree(name: AssetName, asset: AssetReader): Promise<UiTree> {
  const bytes = await asset(name);
  try {
    return parseStoredTree(JSON.parse(Buffer.from(bytes).toString()));
  } catch (cause) {
    throw new TapscopeError('unreadable-file', `The stored tree ${name} is damaged.`, { cause });
  }
}

export async function readObservation(
  events: RunEvent[],
  id: string,
  asset: AssetReader,
): Promise<Observation> {
  const event = events.findLast((each) => each.type === 'observation' && each.observation.id === id);
  if (event?.type !== 'observation') {
    throw new TapscopeError('not-found', 'That screen is not in the log any more.', {
      cure: 'Outside runs only the newest screens are kept.',
    });
  }
  const { picture, tree, ...rest } = event.observation;
  let loaded = null;
  if (picture) {
    const { asset: name, ...facts } = picture;
    loaded = { ...facts, bytes: await asset(name) };
  }
  return { ...rest, picture: loaded, tree: tree === null ? null : await readTree(tree, asset) };
}
