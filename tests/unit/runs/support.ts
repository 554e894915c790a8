import { readFlow } from '@main/flows/format/read-flow';
import { vocabularyOf } from '@main/flows/format/vocabulary';
import { Scope } from '@main/flows/scope';
import { Sandbox } from '@main/flows/scripts/sandbox';
import { valueIn } from '@main/steps/vault';
import { actionSpecs } from '@shared/commands/actions';
import { agentSpecs } from '@shared/commands/agent';
import { clearAppData } from '@shared/commands/apps';
import * as flowVerbs from '@shared/commands/flow-verbs';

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

export const vocabulary = vocabularyOf([
  ...actionSpecs,
  ...agentSpecs,
  clearAppData,
  ...Object.values(flowVerbs),
]);

const valuesOf = (env: Record<string, string>) => (name: string) => valueIn([env], name);

export function read(source: string, env: Record<string, string> = {}, path?: string) {
  return readFlow(source, 'test', vocabulary, valuesOf(env), path);
}

/** Close its sandbox afterwards. */
export function scopeOf(variables: Record<string, string> = {}) {
  const sandbox = new Sandbox({ log: () => {}, http: () => Promise.reject(new Error('No requests here.')) });
  const { signal } = new AbortController();
  const shared = { saved: new Map(), sandbox, signal };
  return new Scope({ given: valuesOf(variables), forScripts: variables, ...shared });
}
