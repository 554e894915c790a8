import { valuesOf } from '@main/flows/files';
import { readFlow } from '@main/flows/format/read-flow';
import { vocabularyOf } from '@main/flows/format/vocabulary';
import { actionSpecs } from '@shared/commands/actions';
import { agentSpecs } from '@shared/commands/agent';
import { clearAppData } from '@shared/commands/apps';

/** Text that means something to YAML, a shell, a regular expression, XPath, JavaScript or HTML. */
export const awkward = [
  `O'Neil "x" #1 $a ~ 100%s é 你好 😀`,
  'a\n  - key: home',
  '$(echo no) `echo no`; echo no',
  '${HOME} $& ${$}',
  '</pre><img src=x onerror=alert(1)>',
  '007',
  'null',
  'No',
  ' *a\\ ',
  'a=b',
];

const vocabulary = vocabularyOf([...actionSpecs, ...agentSpecs, clearAppData]);

export function read(source: string, env: Record<string, string> = {}) {
  return readFlow(source, 'test', vocabulary, valuesOf(env));
}
