import type { CommandContext } from '@main/steps/caller';
import type { Engine } from '@main/steps/engine';
import { reasoningStream } from '@shared/commands/agent';
import { calibrate, calibrationVerdicts } from '@shared/commands/models';
import { TapscopeError } from '@shared/errors';
import { findModel } from './model-access';

export const doubtAbout = (model: string): string =>
  `Tapscope does not know how ${model} gives positions, so a tap by the picture may miss.`;

/** The logs of the runs whose operator chose to do without. */
const declined = new WeakSet<object>();

/**
 * For the moment before a run's first visual tap. Resolves to whether the model's settings have changed, which
 * voids the point that it gave.
 */
export async function offerCalibration(
  engine: Engine,
  context: CommandContext,
  role: 'planner' | 'locator',
  serial: string,
): Promise<boolean> {
  const config = findModel(engine, context, role);
  if (!config?.unknownConvention || declined.has(context.events)) return false;
  const doubt = doubtAbout(config.name);
  if (!engine.hasWindow()) {
    throw new TapscopeError('answer-refused', `Nothing was tapped. ${doubt}`, {
      cure: `Run \`tapscope calibrate --role ${role} --save\`, or set its family in TAPSCOPE_MODEL_FAMILY, which for pixels is "custom".`,
      windowCure: 'Calibrate it, or choose its family, in Settings, under Models.',
    });
  }
  const text = `${doubt} Calibration sends it 12 generated pictures, once.`;
  const { operator } = engine.control;
  if (!(await operator.offer(serial, text, ['Calibrate first', 'Tap without it'], context.signal))) {
    declined.add(context.events);
    return false;
  }
  // Shown where the model's thinking is, or the run would seem to hang for a dozen calls.
  const progress = (told: string): void =>
    engine.bus.publish(reasoningStream, {
      role: 'locate',
      runId: context.events.runId,
      callId: 'calibration',
      text: `Calibrating. ${told}`,
    });
  const { verdict, saved } = await context.call(calibrate, { role, save: true }, { progress });
  if (saved) return true;
  throw new TapscopeError('answer-refused', `Nothing was tapped. ${calibrationVerdicts[verdict]}`, {
    cure: 'Choose its family in Settings, under Models, or run with the policy "tree only".',
  });
}
