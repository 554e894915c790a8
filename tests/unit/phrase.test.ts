import { expect, test } from 'vitest';
import { ground } from '@main/agent/grounding';
import { stepFailure } from '@main/agent/session';
import { TapscopeError, toErrorInfo } from '@shared/errors';
import type { Conversion } from '@shared/geometry/spaces';
import { sayToModel } from '@shared/phrase';
import { phrase } from '@shared/wording';
import { parseTreeXml } from '@shared/tree/parse-xml';
import type { UiNode } from '@shared/tree/model';

test('an error is worded for each audience from its facts, and a label that looks like a place stays', () => {
  const node = { class: 'Button', text: '540,960 [0,0][9,9]', desc: '', id: '', bounds: [1, 2, 3, 4] };
  const aim = { input: { x: 540, y: 960 }, stages: [{ space: 'model-answer', value: [500, 400] }] };
  const parts = phrase`${node as unknown as UiNode} is now at ${aim as unknown as Conversion}.`;
  const sent = JSON.stringify(toErrorInfo(new TapscopeError('target-changed', parts)));
  const error = TapscopeError.from(JSON.parse(sent));
  expect(error.message).toBe('Button "540,960 [0,0][9,9]" [1,2][3,4] is now at 540,960.');
  expect(sayToModel(error)).toBe('Button "540,960 [0,0][9,9]" is now at 500,400.');
});

test('a miss in a truncated tree keeps its candidates as facts, also once it has ended a run', async () => {
  const tree = parseTreeXml('<hierarchy><node class="Button" text="Pay" bounds="[10,20][300,400]"/>');
  const needs = { policy: 'tree-only', deep: false, locator: null, onMiss: () => {} } as const;
  const thrown = await ground({ selector: { text: 'Pay' } }, { tree, geometry: null } as never, needs).catch(
    (error: unknown) => error,
  );
  const error = toErrorInfo(thrown);
  for (const each of [error, stepFailure(1, { action: 'tap', error } as never)]) {
    expect(each.message).toContain('Button "Pay" [10,20][300,400].');
    expect(sayToModel(each)).toContain('Button "Pay".');
  }
});
