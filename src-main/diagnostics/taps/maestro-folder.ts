/** The pictures and trees that Maestro keeps beside its log: those of failed steps, or of all steps on request. */
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import type { Touch } from '@shared/taps/model';
import { readText } from './read-record';

const commandsSchema = z.array(
  z.object({
    command: z.record(z.string(), z.unknown()),
    metadata: z.object({
      status: z.string().optional(),
      timestamp: z.number().optional(),
      artifacts: z.array(z.object({ path: z.string() })).default([]),
      error: z.object({ hierarchyRoot: z.unknown().optional() }).optional(),
    }),
  }),
);

export interface StepFiles {
  folder: string;
  picture: string | null;
  /** A path, or the tree itself, which older versions keep with a step's error. */
  tree: string | object | null;
  /** They were taken when the next step failed, so they show the screen after the tap. */
  after: boolean;
  at: number;
}

export interface TapStep {
  at: number;
  files: StepFiles | null;
}

/** The steps that touch a point or an element, from every `commands*.json` of a folder, in order of time. */
export async function readTapSteps(folder: string): Promise<TapStep[]> {
  const names = await readdir(folder);
  const lists = await Promise.all(
    names
      .filter((name) => /^commands.*\.json$/.test(name))
      .map(async (name) => commandsSchema.parse(JSON.parse(await readText(join(folder, name))))),
  );
  const steps = lists.flat().sort((a, b) => (a.metadata.timestamp ?? 0) - (b.metadata.timestamp ?? 0));
  const filesOf = (step: (typeof steps)[number] | undefined, after: boolean): StepFiles | null => {
    if (!step || (after && step.metadata.status !== 'FAILED')) return null;
    const { artifacts, error, status, timestamp: at = 0 } = step.metadata;
    const artifact = (pattern: RegExp): string | undefined =>
      artifacts.find(({ path }) => pattern.test(path))?.path;
    // Older versions name a failure's picture by its time: screenshot-❌-1700000000000-(flow).png
    const timed = names
      .filter((name) => status === 'FAILED' && Number(/^screenshot-.*?(\d{13})/.exec(name)?.[1]) >= at)
      .sort()[0];
    const picture = artifact(/^screenshots\//) ?? timed ?? null;
    const tree = artifact(/^screen-hierarchy\//) ?? (error?.hierarchyRoot as object | undefined) ?? null;
    return picture || tree ? { folder, picture, tree, after, at } : null;
  };
  return steps.flatMap((step, index) =>
    Object.keys(step.command).some((name) => name.startsWith('tapOn'))
      ? { at: step.metadata.timestamp ?? 0, files: filesOf(step, false) ?? filesOf(steps[index + 1], true) }
      : [],
  );
}

/**
 * The step that made a touch. The log's times are local to a computer that may have been in any zone, so they are
 * compared within the quarter hour, which every zone is a multiple of.
 */
export function stepOf(touch: Touch, steps: TapStep[]): TapStep | null {
  const quarter = 900_000;
  const wait = ({ at }: TapStep): number => ((((touch.at ?? NaN) - at) % quarter) + quarter) % quarter;
  return steps.filter((step) => wait(step) < 120_000).sort((a, b) => wait(a) - wait(b))[0] ?? null;
}
