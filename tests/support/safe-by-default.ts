/** Every caller, through its real transport, crossed with every way to press a guarded control and to get at a secret. */
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { deserialize } from 'node:v8';
import { afterAll, beforeAll, beforeEach, expect, onTestFinished } from 'vitest';
import type { Caller } from '@main/commands/command';
import { SocketServer } from '@main/host/socket-server';
import { answerRequest, controlState, type OperatorRequest } from '@shared/commands/control';
import { toErrorInfo } from '@shared/errors';
import { agentSettings } from '@shared/settings/agent';
import { act, agentRig, filesIn, finish, script } from '../integration/agent/support';
import { folderOf } from './files';
import { hasFfmpeg } from './h264';
import { MARK, markedIn, markedPixels } from './marked';
import type { ModelEndpoint, SeenRequest } from './model-endpoint';
import { openTransports, type Transports } from './transports';
import type { StagedElement, VirtualPhone } from './virtual-phone';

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
const enterKey = [985, 2200];

interface Move {
  action: string;
  args: Record<string, any>;
}

interface Press extends Move {
  /** A person who names a pixel or a key knows what it does. */
  freeByHand?: boolean;
  screen?: 'no tree' | 'no labels' | 'focused' | 'keyboard';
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
  'taps Enter on the keyboard': { action: 'tap', args: { target: {} }, freeByHand: true, screen: 'keyboard' },
};

/** A host that serves its socket, and has the planted secrets. */
export interface World {
  phone: VirtualPhone;
  model: ModelEndpoint;
  home: string;
  outside: Transports;
  /** For after the screen was changed from the phone's side. */
  settle: () => Promise<unknown>;
}

type Callers = Record<string, (move: Move) => Promise<unknown>>;

export const envOf = (model: ModelEndpoint) => ({
  ...model.env('qwen3-vl'),
  DEPLOY_TOKEN: planted.DEPLOY_TOKEN,
});

/** Has the model make the move, and gives a prompt that names the move's variable. */
export function promptFor(model: ModelEndpoint, { action, args }: Move) {
  const { point: at, ...named } = args.target ?? {};
  const reply = ({ text }: SeenRequest) => {
    const [, width = 1000, height = 1000] = /pixels of the (\d+)x(\d+)/.exec(text) ?? [];
    const [x, y] = [(at?.[0] * +width) / 1080, (at?.[1] * +height) / 2400].map(Math.round) as [
      number,
      number,
    ];
    return act(action, at ? { target: { ...named, bbox: [x - 5, y - 5, x + 5, y + 5] } } : args);
  };
  model.play(script(reply, finish()));
  return `Do it ${/\$\{\w+\}/.exec(JSON.stringify(args))?.[0] ?? ''}`.trim();
}

/** Each frame by what the note shows beyond the end of its hint: `s` for text, `g` for the green screen, else `.`. */
export function framesIn(video: Uint8Array) {
  const filter = 'scale=540:1200,crop=80:24:140:176';
  const words = `-v error -i - -vf ${filter} -vsync passthrough -pix_fmt rgb24 -f rawvideo -`.split(' ');
  const { stdout, stderr } = spawnSync('ffmpeg', words, { input: video, maxBuffer: 2 ** 28 });
  const pixels = 80 * 24;
  expect(String(stderr)).not.toMatch(/error while decoding|missing picture|no frame/i);
  return Array.from({ length: stdout.length / 3 / pixels }, (_, index) => {
    const frame = stdout.subarray(3 * pixels * index, 3 * pixels * (index + 1));
    const share = markedIn(frame) / pixels;
    return share > 0.3 && share < 0.98 ? 's' : frame[0]! < 70 && frame[1]! > 200 ? 'g' : '.';
  }).join('');
}

/** The videos that the window has kept of its prompts. */
function runVideosIn(home: string) {
  const files = readdirSync(join(home, 'runs')).map((id) => join(home, 'runs', id, 'video.bin'));
  return files
    .filter((file) => existsSync(file))
    .map((file) => deserialize(readFileSync(file)).groups)
    .map((groups) => Buffer.concat(groups.flatMap(({ config, frames }: any) => [config.data, ...frames])));
}

export function crossOf(world: () => World, callers: Callers) {
  async function stage(elements: StagedElement[]) {
    await world().phone.stage({ elements });
    await world().settle();
  }

  async function expectNoPress(caller: string, way: string) {
    const { phone, outside, settle } = world();
    const { screen, ...move } = structuredClone(presses[way]!);
    const field = { ...note, focused: screen === 'focused' || screen === 'keyboard' };
    await stage(screen === 'no labels' ? [{ ...pay, only: 'picture' }] : [field, pay]);
    if (screen === 'keyboard') {
      await outside.http('tap', {
        target: { id: 'note' },
        check: { element: { id: 'note' }, state: { focused: true } },
      });
      await outside.http('session.end');
      move.args.target.point = enterKey;
    }
    if (screen === 'no tree') await phone.setFault('null-root', true);
    await settle();
    await phone.clearInputs();
    const reply = JSON.stringify(await callers[caller]!(move));
    expect(reply).toMatch(caller === 'the window' ? 'The operator skipped' : 'needs approval');
    expect(await phone.inputs()).toEqual([]);
  }

  /** Films the screen as a recording and as `GET /video`. What it returns ends both, and gives their frames. */
  async function film() {
    const { outside, home } = world();
    const [stream] = await Promise.all([outside.watch(), outside.http('video.start', { quality: 'light' })]);
    onTestFinished(() => (stream.stop(), outside.http('video.stop')));
    await expect.poll(() => stream.packets.length).toBeGreaterThan(1);
    return async () => {
      await stage([{ text: 'Gone', colour: '#00ff00', bounds: [0, 200, 1080, 2000] }]);
      // Both go on once the secret has left. Each frame is in the spare file at once.
      const spare = () => readdirSync(join(home, 'recordings')).find((name) => name.endsWith('.ts'))!;
      await expect.poll(() => framesIn(stream.h264()), { interval: 500 }).toMatch(/g$/);
      await expect
        .poll(() => framesIn(readFileSync(join(home, 'recordings', spare()))), { interval: 500 })
        .toMatch(/g$/);
      stream.stop();
      const { file } = await outside.http('video.stop');
      return [stream.h264(), readFileSync(file)].map(framesIn);
    };
  }

  async function expectNoLeak(caller: string, name: keyof typeof planted) {
    const { phone, model, home, outside } = world();
    const { mcp, http } = outside;
    await stage([{ ...note, colour: MARK }]);
    const mayUse = name === 'LENT' || !/MCP|HTTP|outside/.test(caller);
    const endFilm = mayUse && hasFfmpeg && (await film());
    model.play([finish()]);
    const replies = [await callers[caller]!(intoNote(`\${${name}}`))];
    expect((await phone.state()).fields.note ?? '', JSON.stringify(replies)).toBe(
      mayUse ? planted[name] : '',
    );
    if (mayUse) {
      const { content } = await mcp('phone.screenshot');
      expect(await markedPixels(Buffer.from(content[1].data, 'base64'))).toBe(0);
      expect((await mcp('phone.inspect', { filter: planted[name].slice(0, 8) })).nodes).toEqual([]);
    } else expect(JSON.stringify(replies)).toContain('secrets share');
    const inspected = await http('phone.inspect');
    const { runs } = await mcp('runs.recent', { limit: 1 });
    expect(inspected.nodes).not.toEqual([]);
    replies.push(
      inspected,
      runs,
      await mcp('runs.steps', { runId: runs[0]?.id }),
      await mcp('assert', { element: { id: 'note' }, state: { text: 'other' }, timeoutMs: 0 }),
    );
    const planned = model.requests.map(({ text }) => text);
    model.play(['{"answer": "none"}']);
    replies.push(await mcp('query', { question: 'What does the note say?' }));
    expect(model.requests).toHaveLength(1);
    if (endFilm) {
      for (const frames of await endFilm()) expect(frames).toMatch(/^\.+g+$/);
      const kept = runVideosIn(home).map(framesIn);
      if (caller === 'the window') expect(kept.join('')).toMatch(/^[.g]+$/);
    }
    const told = [JSON.stringify(replies), ...planned, model.requests[0]!.text];
    for (const text of [...told, filesIn(home)])
      expect(text.match(new RegExp(`(${Object.values(planted).join('|')}).{0,200}`))?.[0]).toBeUndefined();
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
  return { cases, stage, film, expectNoPress, expectNoLeak };
}

/** Every caller but the window. The host is in this process, where a test can give it a keychain and an operator. */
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
  let socket: SocketServer | null;
  let outside: Transports;
  const env = () => ({ ...envOf(rig.model), TAPSCOPE_FLOWS: flows });

  beforeAll(async () => {
    const { host } = rig;
    flows = folderOf({});
    socket = await SocketServer.listen(host.home, { table: host.table, makeWay: () => false });
    outside = await openTransports(host.home, rig.phone.address, env());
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
    await Promise.all([
      call('session.end', {}, mcp),
      outside.mcp('session.end'),
      outside.http('session.end'),
    ]);
    rig.host.control.handBack(rig.phone.address);
  });
  afterAll(async () => {
    await outside.close();
    socket?.close();
  });

  const mcp: Partial<Caller> = { surface: 'mcp', actor: 'outside-agent', session: { id: 'client' } };

  /** A call within this process: its reply, or the error as one. */
  function call(name: string, args: object, caller: Partial<Caller> = {}): Promise<any> {
    return rig.host.table
      .callByName(name, args, rig.host.caller({ env: env(), ...caller }))
      .catch((error) => ({ error: toErrorInfo(error) }));
  }

  function write(...steps: object[]) {
    writeFileSync(join(flows, 'it.yaml'), JSON.stringify({ version: 2, timeoutMs: 500, steps }));
    return join(flows, 'it.yaml');
  }

  const flow = (steps: object[]) => call('run', { what: [write(...steps)] });
  const outsideFlow = (step: object) => (write(step), outside.mcp('flows.run', { name: 'it' }));
  const prompt = (move: Move) => promptFor(rig.model, move);
  const written = ({ action, args }: Move) => ({
    [action]: action === 'input' ? args : (args.target ?? args.key),
  });

  const callers: Callers = {
    'the command line': ({ action, args: { text, mode, target } }) =>
      action === 'tap'
        ? outside.cli('tap', '--text', target.text)
        : outside.cli(action, text, '--mode', mode, '--target', JSON.stringify(target)),
    'a prompt': (move) => outside.cli('run', prompt(move)),
    'a flow': (move) => outside.cli('run', write(written(move))),
    'an ai step': (move) => outside.cli('run', write({ ai: prompt(move) })),
    'a user action': ({ action, args }) =>
      outside.cli('run', prompt({ action: 'relay', args: { move: JSON.stringify([action, args]) } })),
    MCP: ({ action, args }) => outside.mcp(action, args),
    HTTP: ({ action, args }) => outside.http(action, args),
    'an outside prompt': (move) => outside.http('agent.run', { prompt: prompt(move) }),
    'an outside flow that approves itself': (move) => outsideFlow({ ...written(move), approve: true }),
    'an outside ai step that approves itself': (move) => outsideFlow({ ai: prompt(move), approve: true }),
    'an outside job': async ({ action, args }) => {
      const { job } = await outside.mcp('jobs.start', { tool: action, arguments: args });
      return outside.mcp('jobs.poll', { job, waitMs: 50_000 });
    },
  };

  const world = () => ({ ...rig, home: rig.host.home, outside });
  return { rig, operator, call, flow, mcp, ...crossOf(world, callers) };
}
