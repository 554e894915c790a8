import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { locateElement } from '@shared/commands/agent';
import { answerRequest, controlState } from '@shared/commands/control';
import { run } from '@shared/commands/flows';
import { calibrate } from '@shared/commands/models';
import { inPixels, sightedModel } from '../../support/sighted-model';
import { act, agentRig, finish } from './support';

let windowOpen = false;
const rig = agentRig({ hasWindow: () => windowOpen });
const envOf = (name: string) => ({ TAPSCOPE_MODEL_BASE_URL: rig.model.baseUrl, TAPSCOPE_MODEL_NAME: name });

function tapGreenTwice(env: Record<string, string>) {
  const file = join(rig.host.home, 'green.yaml');
  writeFileSync(file, `android: {}\ntasks:\n  - name: Tap\n    flow:\n${'      - aiTap: Green\n'.repeat(2)}`);
  rig.model.play(() => '{"point": [353, 337]}');
  return rig.host.call(run, { what: [file] }, { env });
}

test('with no window, a prompt or a flow taps nothing by the picture until the model is calibrated', async () => {
  await rig.show('CanvasActivity');
  const env = envOf('never-calibrated');
  const error = { code: 'answer-refused', cure: expect.stringContaining('calibrate') };
  const replies = [act('tap', { target: { text: 'Green', point: [353, 337] } }), finish()];
  expect(await rig.run(replies, {}, { env })).toMatchObject({ outcome: 'failed', error });
  expect(await tapGreenTwice(env)).toMatchObject({ runs: [{ outcome: 'failed', error }] });
  await expect(rig.host.call(locateElement, { description: 'Green' }, { env })).rejects.toMatchObject(error);
  expect(await rig.phone.taps()).toEqual([]);

  rig.model.play(sightedModel(inPixels));
  await rig.host.call(calibrate, { role: 'planner', save: true }, { env });
  await rig.run(replies, {}, { env });
  expect((await rig.phone.state()).canvas.hits).toEqual(['Green']);
});

test('an operator who does without calibration is asked once in a flow', async () => {
  await rig.show('CanvasActivity');
  windowOpen = true;
  onTestFinished(() => void (windowOpen = false));
  const asked = new Set<string>();
  const stop = rig.host.bus.subscribe(controlState, ({ requests: [request] }) => {
    if (!request || asked.has(request.id)) return;
    asked.add(request.id);
    const answer = { id: request.id, decision: 'approve', text: 'Tap without it' } as const;
    void rig.host.call(answerRequest, answer, { surface: 'window' });
  });
  await tapGreenTwice(envOf('left-as-it-is')).finally(stop);
  expect(asked.size).toBe(1);
  expect(await rig.phone.taps()).toHaveLength(2);
});
