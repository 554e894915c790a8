import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runFiles, runFormat } from '@main/runs/run-folder';
import { readRun } from '@main/runs/run-reader';
import { actionSpecs } from '@shared/commands/actions';
import { captionOf, describeCheck } from '@shared/wording';
import { speakStep } from '@shared/runs/narration';
import { movedCaption, speakCheck } from '@shared/runs/speech';
import { buildTimeline } from '@shared/runs/timeline';
import { temporaryFolder } from '../../support/environment';

const node = (fields: object) => ({
  class: 'Button',
  text: '',
  desc: '',
  hint: '',
  id: '',
  extra: {},
  ...fields,
});
const say = (action: string, args: object, targets: object[] = [], more = {}) => {
  const caption = captionOf(
    actionSpecs.find(({ name }) => name === action)!,
    args,
  );
  return speakStep({ action, args, actor: 'model', caption, targets, ...more } as any);
};

test('captions name elements as a person would, never by selector', () => {
  const pay = { by: 'tree', node: node({ text: 'Pay' }) };
  const tap = (target: object, resolved: object = pay) => say('tap', { target }, [resolved]);
  expect(tap({ id: 'pay' })).toBe('Tap “Pay”');
  expect(tap({ node: 12 }, { node: node({ id: 'app:id/closeButton' }) })).toBe('Tap the close button');
  expect(tap({ text: 'Claim', nth: 1 })).toBe('Tap the second “Claim”');
  expect(tap({ text: 'Add', where: { beside: { text: 'Zen Lamp' } } })).toBe('Tap “Add” beside “Zen Lamp”');
  expect(tap({ point: [540, 1200] }, { node: null })).toBe('Tap a spot on the screen');
  expect(say('input', { text: 'node 1,2', mode: 'append', target: { id: 'note' } })).toBe(
    'Type “node 1,2” into the note',
  );
  const check = { element: { text: 'Wi-Fi' }, state: { checked: false, enabled: true } };
  expect(speakCheck({ description: describeCheck(check)[0]!, clause: check })).toBe(
    '“Wi-Fi” is off, enabled',
  );
});

test("an author's caption, a model's statement and a damaged log are said as they stand", () => {
  const caption = 'Open row 1,2 of node 3';
  expect(say('tap', { target: { id: 'a' } }, [], { caption, titled: true })).toBe(caption);
  expect(speakStep({ action: 'tap', args: 7, caption, targets: [] } as any)).toBe(caption);
  expect(say('tap', { target: { node: 3 } }, [], { caption: 'Tap "Add" beside "Mug"', titled: true })).toBe(
    'Tap “Add” beside “Mug”',
  );
  expect(speakCheck({ description: 'it has checked true' })).toBe('it has checked true');
});

test("a touch is said to be moved only if it was planned elsewhere, and a person's own is not", () => {
  const logged = (actor: string, ...placedBy: string[]) =>
    buildTimeline([
      {
        type: 'step-start',
        stepId: 's',
        actor,
        action: 'tap',
        args: { target: { text: 'Pay' } },
        caption: 'Tap "Pay"',
        modelCallIds: [],
      },
      ...placedBy.map((by) => ({ type: 'step-target', stepId: 's', targets: [{ by, node: null }] })),
    ] as any).steps[0]!.caption;
  expect(logged('person', 'operator', 'operator')).toBe('Tap "Pay"');
  expect(logged('person', 'tree', 'operator')).toBe('Tap another spot, where the operator moved it');
  expect(logged('model', 'vision', 'operator')).toBe('Tap another spot, where the operator moved it');
});

test('a run of 0.1.0, which does not say who chose a caption, still reads as a person would say it', async () => {
  const stored = async (caption: string) => {
    const start = { type: 'step-start', stepId: 's', actor: 'model', action: 'tap', modelCallIds: [] };
    const event = { ...start, args: { target: { node: 3 } }, caption, runId: null, sequence: 0, at: 0 };
    const folder = temporaryFolder();
    writeFileSync(join(folder, runFiles.events), `${JSON.stringify(runFormat)}\n${JSON.stringify(event)}\n`);
    return buildTimeline([
      ...(await readRun(folder, false)).events,
      { type: 'step-target', stepId: 's', targets: [{ by: 'tree', node: node({ text: 'Add' }) }] },
    ] as any).steps.map((step) => speakStep(step));
  };
  expect(await stored('Tap node 3')).toEqual(['Tap “Add”']);
  expect(await stored('Tap "Add" beside "Mug"')).toEqual(['Tap “Add” beside “Mug”']);
  expect(speakCheck({ description: '"Cart" is on the screen' })).toBe('“Cart” is on the screen');
});

test('a caption says what the operator did', () => {
  expect(say('key', { key: 'BACK' }, [], { actor: 'person' })).toBe('Press Back, by the operator');
  expect(
    movedCaption({
      action: 'tap',
      args: { target: { text: 'Pay' } },
      caption: 'Tap "Pay"',
      targets: [{ by: 'operator', node: node({ text: 'Cancel' }) }] as any,
    }),
  ).toBe('Tap “Cancel”, where the operator moved it');
});
