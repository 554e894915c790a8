import type { Exported, ExportFormat } from '@shared/commands/flows';
import { TapscopeError } from '@shared/errors';
import { Problems } from '../format/document';
import { refuseProblems, type ReadFlow } from '../format/read-flow';
import type { Exporting } from './exporter';
import { toMaestro } from './maestro';
import { toWebdriverIo } from './webdriverio';

/** A step that the other tool cannot take is refused with its line: a test that silently did less would mislead. */
export function exportFlow({ flow, outline }: ReadFlow, file: string, format: ExportFormat): Exported {
  refuseProblems([{ file, problems: outline.problems }]);
  if (flow.format === 'maestro')
    throw new TapscopeError('usage', `${file} is a Maestro flow, and those are not exported.`);
  const found = new Problems();
  const warnings = new Set<string>();
  const exporting: Exporting = {
    flow,
    warn: ({ line }, text) => void warnings.add(`Line ${line}: ${text}`),
    each: (steps = [], translate) => steps.flatMap((step) => found.attempt(() => translate(step)) ?? []),
  };
  if (flow.expectCrash) warnings.add('The other tool does not check for the crash that the flow expects.');
  const text = format === 'maestro' ? toMaestro(exporting) : toWebdriverIo(exporting);
  refuseProblems([{ file, problems: found.problems }]);
  return { text, warnings: [...warnings] };
}
