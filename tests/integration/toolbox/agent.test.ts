import { expect, test } from 'vitest';
import { jankyTrace, scriptPerfetto } from '../../support/perfetto';
import { act, finish, agentRig } from '../agent/support';

const rig = agentRig();

test('an agent that starts a trace is given the analysis before it may finish', async () => {
  const running = await scriptPerfetto(rig.phone, jankyTrace());
  const { steps } = await rig.run([act('trace.start', { seconds: 1 }), finish()]);
  expect(steps.map(({ action, status }) => `${action} ${status}`)).toEqual([
    'trace.start done',
    'trace.stop done',
  ]);
  expect(rig.model.requests.at(-1)?.text).toMatch(/Binder delays \(1\).*"id":"wake-ups"/s);
  expect([...running]).toEqual(['traceur']);
});

test('an agent that reads a busy log is shown the crash and the newest line', async () => {
  await rig.phone.crash('com.example.shop');
  await rig.phone.log(
    Array.from({ length: 600 }, (_, index) => ({ tag: 'Probe', message: `line ${index}` })),
  );
  await rig.run([act('logs.query', { tag: 'Probe' }), finish()]);
  expect(rig.model.requests.at(-1)?.text).toMatch(/Could not load the order history.*line 599/s);
});
