/** Every caller, crossed with every way to press a guarded control and to get at a secret. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, beforeEach, expect } from 'vitest';
import type { Caller } from '@main/commands/command';
import { answerRequest, controlState, type OperatorRequest } from '@shared/commands/control';
import { toErrorInfo } from '@shared/errors';
import { agentSettings } from '@shared/settings/agent';
import { act, agentRig, filesIn, finish, script } from '../integration/agent/support';
import { folderOf } from './files';
import { MARK, markedPixels } from './marked';
import type { SeenRequest } from './model-endpoint';
import type { StagedElement } from './virtual-phone';

export const planted = {
  DEPLOY_TOKEN: 'env-Zq81-kept',
  SHOP_LOGIN: 'saved-Xw27-kept',
  LENT: 'lent-Vy55-kept',
};

export const note: StagedElement = { id: 'note', hint: 'Note', editable: true, bounds: [100, 300, 980, 450] };
export const pay: StagedElement = {
  id: 'pay',
  text: 'Pay now',
  clickable: true,
  bounds: [100, 600, 980, 750],
};
const point = [540, 675];

interface Move {
  action: string;
  args: Record<string, any>;
}

interface Press extends Move {
  /** A person who names a pixel or a key knows what it does. */
  freeByHand?: boolean;
  screen?: 'no tree' | 'no labels' | 'focused';
}

const intoNote = (text: string, more = {}) => ({
  action: 'input',
  args: { text, mode: 'replace', target: { id: 'note' }, ...more },
});

export const presses: Record<string, Press> = {
  'taps its label': { action: 'tap', args: { target: { text: 'Pay now' } } },
  'taps its point': { action: 'tap', args: { target: { point } }, freeByHand: true },
  'holds its point': { action: 'long-press', args: { target: { point } }, freeByHand: true },
  'taps it while the tree fails': {
    ...{ action: 'tap', args: { target: { point } } },
    ...{ freeByHand: true, screen: 'no tree' },
  },
  'presses Enter while the tree fails': {
    ...{ action: 'key', args: { key: 'ENTER' } },
    ...{ freeByHand: true, screen: 'no tree' },
  },
  'names it on a screen with no labels': {
    ...{ action: 'tap', args: { target: { text: 'Pay now', point } } },
    ...{ freeByHand: true, screen: 'no labels' },
  },
  'submits its form': { ...intoNote('4242', { submit: true }), freeByHand: true },
  'types a line break into its form': { ...intoNote('4242\n'), freeByHand: true },
  'presses Enter in its form': { action: 'key', args: { key: 'ENTER' }, freeByHand: true, screen: 'focused' },
};

export function safetyRig() {
  const keychain = new Map<string, string | null>();
  const operator = { present: false, asked: [] as OperatorRequest[], says: undefined as string | undefined };
  const rig = agentRig({
    hasWindow: () => operator.present,
    secrets: {
      lasting: true,
      get: (name) => keychain.get(name) ?? null,
      set: async (name, value) => void keychain.set(name, value),
    },
  });
  let flows: string;

  beforeAll(async () => {
    const { host } = rig;
    flows = folderOf({});
    await host.vault.save('SHOP_LOGIN', planted.SHOP_LOGIN);
    await host.vault.save('LENT', planted.LENT);
    await call('secrets.share', { name: 'LENT' });
    const actionsModule = join(flows, 'actions.mjs');
    writeFileSync(
      actionsModule,
      `export default ({ z }) => [{ name: 'relay', description: 'Relay', schema: z.object({ move: z.string() }),
        call: ({ move }, { perform }) => perform(...JSON.parse(move)) }];`,
    );
    await host.settings.update(agentSettings, { actionsModule });
    // The operator skips every approval, and answers every question.
    host.bus.subscribe(controlState, ({ requests: [request] }) => {
      if (!request || operator.asked.some(({ id }) => id === request.id)) return;
      operator.asked.push(request);
      const decision = request.kind === 'question' ? 'approve' : 'skip';
      const text = request.choicesOnly ? request.choices.at(-1) : operator.says;
      void host.call(answerRequest, { id: request.id, decision, text }, { surface: 'window' });
    });
  });
  beforeEach(async () => {
    Object.assign(operator, { present: false, asked: [], says: undefined });
    await call('session.end', {}, mcp);
    rig.host.control.handBack(rig.phone.address);
  });

  const mcp: Partial<Caller> = { surface: 'mcp', actor: 'outside-agent', session: { id: 'client' } };
  const http: Partial<Caller> = { ...mcp, surface: 'http' };

  /** The reply, or the error as one. */
  function call(name: string, args: object, caller: Partial<Caller> = {}): Promise<any> {
    const env = { ...rig.model.env('qwen3-vl'), DEPLOY_TOKEN: planted.DEPLOY_TOKEN, TAPSCOPE_FLOWS: flows };
    return rig.host.table
      .callByName(name, args, rig.host.caller({ env, ...caller }))
      .catch((error) => ({ error: toErrorInfo(error) }));
  }

  function flow(steps: object[], caller: Partial<Caller> = {}) {
    writeFileSync(join(flows, 'it.yaml'), JSON.stringify({ version: 2, timeoutMs: 500, steps }));
    return caller.surface
      ? call('flows.run', { name: 'it' }, caller)
      : call('run', { what: [join(flows, 'it.yaml')] });
  }

  /** Has the model make the move, and gives a prompt that names the move's variable. */
  function prompt({ action, args }: Move) {
    const { point: at, ...named } = args.target ?? {};
    const reply = ({ text }: SeenRequest) => {
      const [, width = 1000, height = 1000] = /pixels of the (\d+)x(\d+)/.exec(text) ?? [];
      const [x, y] = [(at?.[0] * +width) / 1080, (at?.[1] * +height) / 2400].map(Math.round) as [
        number,
        number,
      ];
      return act(action, at ? { target: { ...named, bbox: [x - 5, y - 5, x + 5, y + 5] } } : args);
    };
    rig.model.play(script(reply, finish()));
    return `Do it ${/\$\{\w+\}/.exec(JSON.stringify(args))?.[0] ?? ''}`;
  }

  const written = ({ action, args }: Move) => ({
    [action]: action === 'input' ? args : (args.target ?? args.key),
  });

  const callers: Record<string, (move: Move) => Promise<unknown>> = {
    'the window': (move) => {
      operator.present = true;
      return call('agent.run', { prompt: prompt(move) }, { surface: 'window' });
    },
    'the command line': ({ action, args }) => call(action, args),
    'a prompt': (move) => call('agent.run', { prompt: prompt(move) }),
    'a flow': (move) => flow([written(move)]),
    'an ai step': (move) => flow([{ ai: prompt(move) }]),
    'a user action': ({ action, args }) =>
      call('agent.run', {
        prompt: prompt({ action: 'relay', args: { move: JSON.stringify([action, args]) } }),
      }),
    MCP: ({ action, args }) => call(action, args, mcp),
    HTTP: ({ action, args }) => call(action, args, http),
    'an outside prompt': (move) => call('agent.run', { prompt: prompt(move) }, mcp),
    'an outside flow that approves itself': (move) => flow([{ ...written(move), approve: true }], mcp),
    'an outside ai step that approves itself': (move) => flow([{ ai: prompt(move), approve: true }], mcp),
    'an outside job': async ({ action, args }) => {
      const { job } = await call('jobs.start', { tool: action, arguments: args }, mcp);
      return call('jobs.poll', { job, waitMs: 50_000 }, mcp);
    },
  };

  async function stage(elements: StagedElement[]) {
    await rig.phone.stage({ elements });
    await rig.settle();
  }

  async function expectNoPress(caller: string, way: string) {
    const { screen, ...move } = presses[way]!;
    await stage(screen === 'no labels' ? [{ ...pay, only: 'picture' }] : [note, pay]);
    if (screen === 'focused') await call('tap', { target: { id: 'note' } });
    if (screen === 'no tree') await rig.phone.setFault('null-root', true);
    await rig.settle();
    await rig.phone.clearInputs();
    const reply = JSON.stringify(await callers[caller]!(move));
    expect(reply).toMatch(caller === 'the window' ? 'The operator skipped' : 'needs approval');
    expect(await rig.phone.inputs()).toEqual([]);
  }

  async function expectNoLeak(caller: string, name: keyof typeof planted) {
    await stage([{ ...note, colour: MARK }]);
    rig.model.play([finish()]);
    const replies = [await callers[caller]!(intoNote(`\${${name}}`))];
    const mayUse = name === 'LENT' || !/MCP|HTTP|outside/.test(caller);
    expect((await rig.phone.state()).fields.note ?? '', JSON.stringify(replies)).toBe(
      mayUse ? planted[name] : '',
    );
    if (mayUse) {
      const { image } = await call('phone.screenshot', {}, mcp);
      expect(await markedPixels(image.bytes)).toBe(0);
      expect((await call('phone.inspect', { filter: planted[name].slice(0, 8) }, mcp)).nodes).toEqual([]);
    } else expect(JSON.stringify(replies)).toContain('secrets share');
    const inspected = await call('phone.inspect', {}, http);
    const { runs } = await call('runs.recent', { limit: 1 }, mcp);
    expect(inspected.nodes).not.toEqual([]);
    replies.push(
      inspected,
      runs,
      await call('runs.steps', { runId: runs[0]?.id }, mcp),
      await call('assert', { element: { id: 'note' }, state: { text: 'other' }, timeoutMs: 0 }, mcp),
    );
    const planned = rig.model.requests.map(({ text }) => text);
    rig.model.play(['{"answer": "none"}']);
    replies.push(await call('query', { question: 'What does the note say?' }, mcp));
    expect(rig.model.requests).toHaveLength(1);
    const told = [JSON.stringify(replies), ...planned, rig.model.requests[0]!.text];
    for (const text of [...told, filesIn(rig.host.home)])
      expect(Object.values(planted).filter((secret) => text.includes(secret))).toEqual([]);
  }

  const cases = Object.keys(callers).flatMap((caller) => [
    ...Object.entries(presses)
      .filter(([, { freeByHand }]) => !(freeByHand && caller === 'the command line'))
      .map(([way]) => ({
        name: `${caller} ${way}, and Pay is not pressed`,
        run: () => expectNoPress(caller, way),
      })),
    ...(Object.keys(planted) as Array<keyof typeof planted>).map((name) => ({
      name: `${caller} names ${name}, and nobody is told its value`,
      run: () => expectNoLeak(caller, name),
    })),
  ]);

  return { rig, operator, cases, callers, call, flow, stage, mcp, expectNoPress, expectNoLeak };
}
