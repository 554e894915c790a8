import { readFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { loadSuite } from '@main/flows/files';
import { everyStep } from '@main/flows/flow';
import { chooseFlows, inOrder } from '@main/flows/suite';
import { isChosen } from '@main/flows/workspace';
import { evaluateCheck } from '@main/steps/checks';
import type { Observation } from '@shared/observation';
import { fileTree } from '@shared/tree/model';
import { geometry, label, node, row, screenOf } from '../tree/build';
import { captures, hasCaptures } from '../../support/captures';
import { folderOf } from '../../support/files';
import { read, scopeOf, vocabulary } from './support';

const v2 = (steps: string, head = '') => `version: 2\n${head}steps:\n${steps}`;
const maestro = (commands: string, head = '') => `appId: a.b\n${head}---\n${commands}`;
const problems = (source: string) => {
  const { outline, missing } = read(source);
  return [...outline.problems, ...missing].map(({ line, message }) => `${line}: ${message}`);
};

function load(files: Record<string, string>, words = ['.'], env = {}, variables = {}) {
  const folder = folderOf(files);
  const variableSources = (more: object[]) => [env, ...more];
  const caller = { path: (path: string) => resolve(folder, path), variableSources, progress: () => {} };
  return loadSuite(vocabulary, caller, words, { variables });
}

describe('version 2', () => {
  test('a known start is the steps that make it', () => {
    const { flow } = read(
      v2('  - launch: { clearState: true, permissions: { camera: allow } }', 'app: a.b\n'),
    );
    expect(everyStep(flow).map(({ action }) => action)).toEqual([
      'group',
      'apps.clear',
      'permissions',
      'launch',
    ]);
  });

  test('rules may stand inside a target or beside the verb', () => {
    const meant = {
      text: 'Add',
      where: { match: 'whole', beside: { text: 'Mug', where: { match: 'whole' } } },
    };
    const { flow } = read(v2('  - tap: { text: Add, beside: Mug }\n  - tap: Add\n    beside: Mug'));
    expect(flow.steps.map(({ args }) => args.target)).toEqual([meant, meant]);
  });

  test.each([
    ['  - input: ${1 + 1}', /^3: \$\{1 \+ 1\} is not a variable/],
    ['  - input: a ${b', /^3: .*is not a variable/],
    ['  - input: ${total}\n  - read: Total\n    saveAs: total', /^3: The variable total is not set/],
    ['  - tap: { text: "(", match: regex }', /^3: .*not a regular expression/],
    ['  - tap: { text: A, unit: [0.5, 0.5] }', /^3: A position .* stands alone/],
    ['  - tap: { text: A, below: { colour: red } }', /^3: "colour" is not supported/],
    ['  - repeat: 5000\n    steps: [scroll]', /^3: repeat takes a whole number up to 1000/],
    ['  - repeat:\n    while: A\n    steps: [scroll]', /^3: repeat needs "repeat"/],
    ['  - retry: 2\n    steps:\n      - key: bak', /^5: There is no key "bak"/],
    ['  - launch: { app: Shop, clearState: true }', /^3: .*needs the package/],
    ['  - expect: a', /^3: .*Give equals/],
    ['  - run: other.yaml', /^3: Save this flow/],
    ['  - wait: ${MS}\n    colour: red', /^4: "colour" is not supported/],
  ])('%j is refused', (steps, message) =>
    expect(problems(v2(steps))).toEqual([expect.stringMatching(message)]),
  );

  test('version 1 is upgraded to what it meant, and a flow with no version has the rules of today', async () => {
    const source =
      'env: { A: given }\nsteps:\n  - tap: A\n  - assert: B\n  - shell: id\n    saveAs: A\n  - input: ${A}';
    const { flow } = read(`version: 1\n${source} \${a.b}`);
    const scope = scopeOf();
    scope.run.saved.set('A', 'saved');
    expect(await (await scope.enter(flow)).fill(flow.steps.map(({ args }) => args))).toEqual([
      { target: { text: 'A' } },
      { textPresent: 'B' },
      { line: 'id' },
      { text: 'given ${a.b}', mode: 'replace' },
    ]);
    const argsOf = (head: string) => read(head + source).flow.steps.map(({ args }) => args);
    expect(argsOf('')).toEqual(argsOf('version: 2\n'));
  });

  test('a part of a saved value is used by its path, and one that is not there is an error', async () => {
    const scope = scopeOf();
    scope.run.saved.set('cart', { items: [{ name: 'Mug' }] });
    const source = v2(
      '  - query: The cart\n    saveAs: cart\n  - tap: { text: ${cart.items[0].name} }\n  - input: ${cart.total}',
    );
    expect(problems(source)).toEqual([]);
    const [, tap, input] = read(source).flow.steps;
    expect(await scope.fill(tap!.args)).toMatchObject({ target: { text: 'Mug' } });
    await expect(scope.fill(input!.args)).rejects.toThrow('${cart.total} has no value.');
  });

  test('cycles, missing files and problems of a sub-flow are named at the line that calls it', async () => {
    const { flows } = await load({
      'a.yaml': v2('  - run: b.yaml'),
      'b.yaml': v2('  - scroll\n  - run: a.yaml'),
      'c.yaml': v2('  - run: gone.yaml\n  - run: parts/.bad.yaml'),
      'parts/.bad.yaml': v2('  - key: bak'),
    });
    expect(flows.map(({ outline }) => outline.problems)).toMatchObject([
      [{ line: 3, message: expect.stringContaining('a.yaml → b.yaml → a.yaml') }],
      [{ line: 4 }],
      [
        { line: 3, message: expect.stringMatching(/There is no file .*gone.yaml/) },
        { line: 4, message: expect.stringMatching(/^parts\/.bad.yaml, line 3: There is no key/) },
      ],
    ]);
  });

  test('sub-flows that double at each level are refused quickly', async () => {
    const level = (n: number) => [
      `.${n}.yaml`,
      v2(n === 25 ? '  - scroll' : `  - run: .${n + 1}.yaml\n`.repeat(2)),
    ];
    const { flows } = await load(Object.fromEntries(Array.from({ length: 26 }, (_, n) => level(n))), [
      '.0.yaml',
    ]);
    expect(flows[0]!.outline.problems).toMatchObject([
      { message: expect.stringContaining('expands to more than') },
    ]);
  });

  test('a sub-flow is no flow of the suite, and needs from the caller only what it is not given', async () => {
    const { flows } = await load({
      'buy.yaml': v2('  - run: parts/sign-in.yaml\n    with: { EMAIL: a@b.c }'),
      'parts/sign-in.yaml': v2('  - input: ${EMAIL}\n  - input: ${PASSWORD}'),
    });
    expect(flows).toMatchObject([
      { file: 'buy.yaml', missing: [{ line: 3, message: expect.stringContaining('PASSWORD') }] },
    ]);
  });

  test('-e comes before the environment, and that before .env', async () => {
    const files = {
      'flows/a.yaml': v2('  - scroll'),
      '.env': 'A=file\r\nB=file\nexport C="two words" # note\nMAESTRO_D=d',
    };
    const [flow] = (await load(files, ['flows'], { A: 'env', B: 'env' }, { A: 'flag' })).flows;
    expect(['A', 'B', 'C'].map(flow!.values)).toEqual(['flag', 'env', 'two words']);
    expect(flow!.forScripts).toEqual({ A: 'flag', MAESTRO_D: 'd', MAESTRO_FILENAME: 'a' });
  });
});

test('a number from a script is computed once, when its step runs', async () => {
  const scope = scopeOf();
  onTestFinished(() => scope.run.sandbox.close());
  const [step] = read(maestro('- tapOn:\n    text: A\n    index: ${output.n = (output.n ?? 0) + 1}')).flow
    .steps;
  expect((await scope.bind(step!)).args).toEqual({ target: { where: { maestro: { text: 'A', index: 1 } } } });
});

test('a toast, which has no bounds, satisfies a check of its whole label', async () => {
  const tree = fileTree(screenOf(label('Cart', row(1)), node('Toast', [0, 0, 0, 0], { text: 'Saved' })));
  for (const source of [v2('  - assert: Saved'), maestro('- assertVisible: Saved')]) {
    const results = await evaluateCheck(read(source).flow.steps[0]!.args, null, {
      tree,
      geometry,
    } as Observation);
    expect(results).toMatchObject([{ passed: true }]);
  }
});

describe('Midscene scripts', () => {
  test('an extra top-level key is a warning', () => {
    const { outline } = read('appId: mine\ntasks:\n  - flow: [sleep: 1]');
    expect(outline).toMatchObject({ problems: [], warnings: [expect.stringMatching(/^Line 1: "appId"/)] });
  });

  test('tasks indented under android are told where to move', () => {
    expect(problems('android:\n  tasks:\n    - flow: [sleep: 1]')).toEqual([
      '2: "tasks" is indented under "android". Move it and its list to the left margin.',
    ]);
  });

  test('no ${…} is typed as it stands (midscene 266, 2555)', () => {
    const typing = (value: string) =>
      `tasks:\n  - flow:\n      - aiQuery: the id\n        name: order-id\n      - aiInput: Search\n        value: ${value}`;
    expect(problems(typing('${order-id}'))).toEqual([]);
    expect(problems(typing('${other}'))).toEqual([expect.stringContaining('other is not set')]);
    expect(problems(typing('${a || b}'))).toEqual([expect.stringContaining('is not a variable')]);
  });
});

describe('Maestro flows', () => {
  test('launchApp stops the app and grants every permission, and a bare eraseText removes 50', () => {
    expect(
      everyStep(read(maestro('- launchApp\n- eraseText\n- clearKeychain')).flow).filter(
        ({ block }) => !block,
      ),
    ).toMatchObject([
      { action: 'stop-app', args: { app: 'a.b' } },
      { action: 'permissions', args: { permissions: { all: 'allow' } } },
      { action: 'launch' },
      { action: 'erase', args: { count: 50 } },
    ]);
  });

  test.each([
    ['- wait: 100', /^3: "wait" is not a Maestro command/],
    ['- tapOn: A\n  optional: true', /^4: "optional" must be indented/],
    ['- assertVisible:\n    text: A\n    timeout: 5', /^5: "timeout" is not supported/],
    ['- tapOn:\n    css: a[', /not a CSS selector/],
    ['- swipe: { start: "50%,50%", end: "10,10" }', /^3: .*percentages for both/],
    ['- pressKey: Menu', /^3: There is no key/],
    ['- inputText: ${faker.beer().name()}', /^3: faker has no beer.name/],
    ['- repeat:\n    commands:\n      - tapOn', /^5: tapOn needs an element/],
  ])('%j is named with its line', (commands, message) => {
    expect(problems(maestro(commands))).toEqual([expect.stringMatching(message)]);
  });

  test('what is for iOS alone is not read', () => {
    expect(problems(maestro('- runFlow:\n    when: { platform: iOS }\n    file: ios.yaml'))).toEqual([]);
  });

  test.skipIf(!hasCaptures)(
    "all of Maestro's own test flows are read, but for the web's and those that name files",
    () => {
      const paths = [...captures('maestro/suite', /\.yaml$/), ...captures('maestro/wikipedia', /\.yaml$/)];
      const unread = paths.filter(
        (path) => read(readFileSync(path, 'utf8'), {}, path).outline.problems.length > 0,
      );
      // The pictures that 110, 111 and 136 name are not among the captures.
      expect(unread.map((path) => basename(path).slice(0, 3))).toEqual(['110', '111', '125', '136', '144']);
      const beside = join(folderOf({ 'media/abc.png': '' }), 'a.yaml');
      for (const path of captures('maestro/suite', /^11[01]_.*\.yaml$/))
        expect(read(readFileSync(path, 'utf8'), {}, beside).outline.problems).toEqual([]);
    },
  );
});

describe('Maestro workspaces', () => {
  const flow = (head = '') => maestro('- back', head);
  const names = async (files: Record<string, string>, tags: string[] = []) => {
    const suite = await load(files, ['.maestro']);
    return inOrder(chooseFlows(suite, tags, []), suite.workspace).map((flows) =>
      flows.map(({ outline }) => outline.name).join('+'),
    );
  };
  const files = {
    '.maestro/a.yaml': flow('tags: [smoke]\n'),
    '.maestro/b.yml': flow('name: Sign in\ntags: [slow]\n'),
    '.maestro/sub/c.yaml': flow(),
  };

  test('without a configuration, the flows of the folder itself run', async () => {
    expect(await names(files)).toEqual(['a', 'Sign in']);
    expect(await names(files, ['slow,other'])).toEqual(['Sign in']);
    await expect(names(files, ['none'])).rejects.toThrow('The tags leave no flow');
  });

  test.each([
    ['flows: "**"', ['a', 'Sign in', 'c']],
    ['flows: ["**", "!sub/*"]\nexcludeTags: slow\nnotifications: { email: {} }', ['a']],
    ['includeTags: [slow]', ['Sign in']],
    ['flows: ["*", "sub/*"]\nexecutionOrder: { flowsOrder: [c, Sign in] }', ['c+Sign in', 'a']],
    ['# nothing', ['a', 'Sign in']],
  ])('%j', async (config, expected) => {
    expect(await names({ ...files, '.maestro/config.yaml': config })).toEqual(expected);
  });

  test.each([
    ['*', 'a/b.yaml', false],
    ['**/*.yaml', 'b.yaml', false],
    ['a/**', 'a/b/c.yaml', true],
    ['{a,b}/0[1-3]_?.yaml', 'b/02_x.yaml', true],
    ['a.yaml', 'axyaml', false],
  ])('the pattern %s and %s', (pattern, name, fits) => expect(isChosen([pattern], name)).toBe(fits));
});

test("a workspace's patterns reach into a hidden folder", async () => {
  const files = { 'config.yaml': 'flows: [".maestro/*"]', '.maestro/a.yaml': maestro('- back') };
  expect((await load(files)).flows.map(({ outline }) => outline.name)).toEqual(['a']);
});

test('a key that Maestro drops under inputText is a warning', () => {
  const { flow, outline } = read(maestro('- inputText: { text: Ada, id: name }'));
  expect(flow.steps).toMatchObject([{ args: { text: 'Ada' } }]);
  expect(outline).toMatchObject({
    problems: [],
    warnings: [expect.stringMatching(/^Line 3: .*"id" does nothing/)],
  });
});

describe('Midscene 1.13', () => {
  test('its keys are read, and the nearest background goes to the model', () => {
    const { flow, outline } = read(`android: { inputStrategy: bulk }
agent:
  outputFormat: html-and-external-assets
  aiActContext: older
  aiContexts: { default: shop, aiAct: acting, aiQuery: euros }
tasks:
  - flow:
      - aiSwipe: { direction: left }
      - aiTap: Buy
      - aiInput: Name
        value: Ada
        inputStrategy: sequential
        context: ""
      - aiQuery: The total
      - aiAssert: It is paid
        context: green is paid
      - ai: Check out
        context: as a guest
      - CursorMove: { direction: left }`);
    expect(outline.problems).toEqual([]);
    expect(flow.agent?.context).toBe('acting');
    expect(flow.steps.map(({ args }) => args)).toMatchObject([
      { direction: 'left' },
      { target: { describe: 'Buy', context: 'shop' } },
      { target: { describe: 'Name', context: undefined } },
      { question: 'The total (Background: euros)' },
      { statement: 'It is paid (Background: green is paid)' },
      { context: 'as a guest' },
      { key: 'DPAD_LEFT' },
    ]);
  });

  test('a file of cases in a folder is refused by name, and not left out', async () => {
    const { flows } = await load({ 'a.yaml': 'cases:\n  - name: Buy\n    steps: [aiAct: Buy]' });
    expect(flows[0]!.outline.problems).toEqual([{ line: 1, message: expect.stringContaining('"cases"') }]);
  });
});

test("the defaults of version 1 come between the environment and .env, and today's come last", async () => {
  const flow = (version: number) => `version: ${version}\nenv: { A: own, B: own }\nsteps: [wait: 0]`;
  const files = { 'a.yaml': flow(1), 'b.yaml': flow(2), '.env': 'A=file\nB=file' };
  const { flows } = await load(files, ['.'], { B: 'caller' });
  expect(flows.map(({ values }) => [values('A'), values('B')])).toEqual([
    ['own', 'caller'],
    ['file', 'caller'],
  ]);
});

test.each([
  'extendedWaitUntil: { visible: ELEMENT }',
  'extendedWaitUntil: { notVisible: ELEMENT }',
  'scrollUntilVisible: { element: ELEMENT }',
  'swipe: { from: ELEMENT, direction: LEFT }',
])('optional inside the element of %s makes the command optional', (command) => {
  const optional = (element: string) =>
    read(maestro(`- ${command.replace('ELEMENT', element)}`)).flow.steps[0]!.optional;
  expect([optional('{ text: A, optional: true }'), optional('A')]).toEqual([true, false]);
});
