import type { CommandContext } from '@main/steps/caller';
import type { Engine } from '@main/steps/engine';
import type { ErrorCode, ErrorInfo } from '@shared/errors';

/** The failures that may have passed a moment later. */
const causes: Partial<Record<ErrorCode, string>> = {
  'model-unreachable': 'The connection to the model is lost.',
  'model-reply': 'The model’s answer broke off.',
  'model-timeout': 'The model did not answer in time.',
  'model-server': 'The model’s server failed.',
  'model-busy': 'The model’s server is busy.',
};

/** Only a run that was started in the window has somebody there to answer. */
export async function offerRetry(
  engine: Engine,
  { surface, signal }: CommandContext,
  serial: string,
  { code }: ErrorInfo,
): Promise<boolean> {
  const cause = causes[code];
  if (!cause || surface !== 'window' || !engine.hasWindow()) return false;
  const text = `${cause} The run can go on from here.`;
  return engine.control.operator.offer(serial, text, ['Retry', 'End the run'], signal);
}
