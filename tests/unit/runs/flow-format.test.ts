import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { shardOf } from '@main/flows/suite';
import { fill, fillShellLine, mapStrings, markVariables, variable } from '@main/flows/format/variables';
import { appendSteps, newFlowText } from '@main/flows/format/write-flow';
import { chooseActions } from '@main/flows/presets';
import { decodeText } from '@shared/text';
import { repository } from '../../support/environment';
import { awkward, read, scopeOf } from './support';

const steps = (source: string, env: Record<string, string> = {}) => {
  const { flow, outline, values } = read(source, env);
  expect(outline.problems).toEqual([]);
  return flow.steps.map(({ action, args }) => [
    action,
    mapStrings(args, (text) => fill(text, (name) => values(name) ?? flow.defaults?.[name])),
  ]);
};
const whole = (text: string) => ({ text, where: { match: 'whole' } });
const problems = (source: string) =>
  read(source).outline.problems.map(({ line, message }) => `${line}: ${message}`);
const examples = readdirSync(join(repository, 'resources/flows')).map((name) =>
  readFileSync(join(repository, 'resources/flows', name), 'utf8'),
);

describe('Tapscope flows', () => {
  test('a value, a map, inline target fields and siblings all give arguments', () => {
    expect(
      steps(`steps:
  - tap: Sign in
  - tap: { id: pay, nth: 1 }
  - input: 007
    target: Code
  - drag: { from: Photo, to: { unit: [0.5, 1] } }
  - scroll
  - wait-for: { textAbsent: 1.50, timeoutMs: 500 }`),
    ).toEqual([
      ['tap', { target: whole('Sign in') }],
      ['tap', { target: { id: 'pay', nth: 1 } }],
      ['input', { text: '007', target: whole('Code'), mode: 'replace' }],
      ['drag', { from: whole('Photo'), to: { unit: [0.5, 1] } }],
      ['scroll', {}],
      ['wait-for', { element: whole('1.50'), state: { absent: true }, timeoutMs: 500 }],
    ]);
  });

  test('letter case, CRLF and byte order marks change nothing', () => {
    const source = 'Steps:\r\n  - Key: back\r\n  - Scroll: UP\r\n  - WAIT_FOR: 你好\r\n    timeout_ms: 5\r\n';
    for (const encoding of ['utf8', 'utf16le'] as const) {
      expect(steps(decodeText(Buffer.from(`\ufeff${source}`, encoding)))).toEqual([
        ['key', { key: 'back' }],
        ['scroll', { direction: 'up' }],
        ['wait-for', { element: whole('你好'), timeoutMs: 5 }],
      ]);
    }
  });

  test.each([
    ['GBK', Buffer.from('steps:\n  - assert: \xce\xd2\xb5\xc4', 'latin1')],
    ['Windows-1252', Buffer.from('<hierarchy><node text="Caf\xe9"/></hierarchy>', 'latin1')],
    ['UTF-16 cut in the middle of a character', Buffer.from('\ufeffsteps', 'utf16le').subarray(0, -1)],
  ])('a file in %s is refused, naming the encoding to save in', (_, bytes) => {
    expect(() => decodeText(bytes, 'a.yaml')).toThrow(
      expect.objectContaining({
        message: expect.stringMatching(/^a.yaml is not valid UTF-/),
        cure: 'Save it with the encoding UTF-8.',
      }),
    );
  });

  test.each(['!Passw0rd', '!', '! x', '!!important', '!a!b', '!not this', '&more text', '&more', '*star'])(
    'unquoted %j, of which YAML would drop a part, is refused with its line',
    (text) => {
      expect(problems(`steps:\n  - scroll\n  - input: ${text}\n  - scroll`)).toEqual([
        expect.stringMatching(/^3: Text that begins with "." needs quotes/),
      ]);
      expect(steps(`steps:\n  - input: "${text}"`)).toEqual([['input', { text, mode: 'replace' }]]);
    },
  );

  test('a standard tag and an anchor that is used keep their meaning', () => {
    expect(steps('steps:\n  - assert: &name Ada\n  - assert: *name\n  - assert: !!str 12')).toEqual(
      ['Ada', 'Ada', '12'].map((text) => ['assert', { element: whole(text) }]),
    );
  });

  test('a flow can say that it expects a crash', () => {
    expect(read('expectCrash: true\nsteps: [scroll]').flow.expectCrash).toBe(true);
  });

  test('every problem is named with its line', () => {
    expect(
      problems(`steps:
  - tapp: A
  - tap: A
    colour: red
  - key: bak
  - wait: 1,500
  - tap: { unit: [540, 1200] }
  - tap: #1 seller
  - tap: A
    key: back`),
    ).toEqual([
      expect.stringMatching(/^2: There is no step "tapp"/),
      expect.stringMatching(/^4: "colour" is not supported in tap/),
      expect.stringMatching(/^5: There is no key "bak"/),
      expect.stringMatching(/^6: wait needs a plain number/),
      expect.stringMatching(/^7: "unit\[0\]" of tap/),
      expect.stringMatching(/^8: tap needs "target"/),
      expect.stringMatching(/^10: "key" is a step of its own/),
    ]);
  });

  test.each([
    ['version: 3\nsteps: [scroll]', /^1: .*version 3.*Update Tapscope/],
    ['steps:\n\t- scroll', /^2: Tabs/],
    ['```yaml\nsteps: [scroll]\n```', /^1: .*Markdown fence/],
    ['steps:\n  - tap:\u00a0A', /^2: .*non-breaking/],
    ['steps: []', /no steps/],
    ['', /not a flow/],
    ['steps: &a [*a]', /levels deep/],
  ])('%j is refused', (source, message) => {
    expect(problems(source)[0]).toMatch(message);
  });

  test('aliases cannot expand without bound', () => {
    const levels = Array.from({ length: 12 }, (_, n) => `a${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]`);
    expect(problems(`a0: &a0 x\n${levels.join('\n')}\nsteps: [scroll]`)[0]).toMatch(/expands to more than/);
  });

  test('the examples have no problems', () => {
    expect(examples.map(problems)).toEqual([[], [], []]);
  });
});

describe('variables', () => {
  test.each(awkward)('the value %j stays text', (value) => {
    expect(steps('steps:\n  - input: { text: ${A}, target: x${A} }', { A: value })).toEqual([
      ['input', { text: value, target: whole(`x${value}`), mode: 'replace' }],
    ]);
  });

  test('the environment beats a default, and numbers can be variables', async () => {
    const source = 'env: { A: one, MS: 5 }\nsteps:\n  - input: ${A} ${$}{A}\n  - wait: ${MS}';
    const { flow } = read(source);
    const scope = await scopeOf({ MS: '70' }).enter(flow);
    expect(await scope.fill(flow.steps[0]!.args)).toEqual({ text: 'one ${A}', mode: 'replace' });
    expect((await scope.bind(flow.steps[1]!)).args).toEqual({ ms: 70 });
  });

  test("one that is not set is named with its line, but not in a comment or as the shell's own", () => {
    const source = '# ${NOTE}\nsteps:\n  - shell: echo ${HOSTNAME}\n  - tap: ${constructor}';
    expect(read(source).missing).toEqual([{ line: 4, message: expect.stringContaining('constructor') }]);
  });

  test('secrets are told by name, by list and by use', () => {
    const source =
      'secrets: [A]\nsteps:\n  - tap: ${A} ${KEYWORD} ${API_KEY}\n  - input: ${B}\n    secret: true';
    const secret = read(source).outline.variables.filter((each) => each.secret);
    expect(secret.map(({ name }) => name)).toEqual(['A', 'API_KEY', 'B']);
  });

  test.skipIf(process.platform === 'win32').each(awkward)('a shell gets %j as one word of text', (value) => {
    const line = markVariables(`printf '%s|' \${A} "a \${A}" 'b \${A}'`);
    const printed = execFileSync('sh', ['-c', fillShellLine(line, () => value)], { encoding: 'utf8' });
    expect(printed).toBe(`${value}|a ${value}|b ${value}|`);
  });
});

describe('writing', () => {
  test('whatever a phone shows is read back as it was written', () => {
    const text = fc.oneof(
      fc.constantFrom(...awkward),
      fc.string({ unit: 'grapheme', minLength: 1 }),
      fc.string({ minLength: 1 }),
    );
    fc.assert(
      fc.property(text, (label) => {
        const drafts = [
          { action: 'tap', args: { target: { text: label } }, comment: label },
          { action: 'input', args: { text: label, target: { id: label, desc: label }, mode: 'append' } },
        ];
        const written = appendSteps(newFlowText(label), drafts);
        expect(steps(written)).toMatchObject(drafts.map(({ action, args }) => [action, args]));
        expect(read(written).flow.name).toBe(label);
      }),
      { seed: 5, numRuns: 200 },
    );
  });

  test('comments, variables and the spelling of numbers stay', () => {
    const source = '# Mine\nsteps:\n  - input: 007 # code\n  - tap: { id: ${ID} }\n';
    const added = appendSteps(source, [
      { action: 'input', args: { text: variable('PASSWORD'), secret: true } },
    ]);
    expect(added).toBe(`${source.replace('007', '"007"')}  - input: \${PASSWORD}\n    secret: true\n`);
  });
});

describe('Midscene scripts', () => {
  const script = (flow: string) =>
    `android:\n  deviceId: 0123\ntasks:\n  - name: t\n    flow:\n${flow.replace(/^/gm, '      ')}`;
  const at = (describe: string) => ({ describe });

  test.each([
    ['- aiTap: the cart\n  deepThink: true', 'tap', { target: { describe: 'the cart', deep: true } }],
    ['- aiTap:\n    locate: { prompt: the cart }', 'tap', { target: at('the cart') }],
    ['- aiTap: the cart\n  locate: null', 'tap', { target: at('the cart') }],
    ['- aiInput: Email\n  value: 0012', 'input', { text: '0012', mode: 'replace', target: at('Email') }],
    ['- aiInput: hi\n  locate: Email', 'input', { text: 'hi', mode: 'replace', target: at('Email') }],
    ['- aiKeyboardPress: Enter', 'key', { key: 'Enter' }],
    ['- aiScroll:\n  scrollType: scrollToTop', 'scroll-until', { direction: 'up' }],
    ['- aiScroll:\n    direction: left\n    distance: null', 'scroll', { direction: 'left' }],
    ['- aiWaitFor: a list\n  timeout: 9000', 'judge', { statement: 'a list', timeoutMs: 9000 }],
    ['- aiNumber: the price', 'query', { question: 'the price', schema: { type: 'number' } }],
    ['- aiAction: open Maps', 'ai', { prompt: 'open Maps' }],
    ['- aiDragAndDrop: { from: a, to: b }', 'drag', { from: at('a'), to: at('b') }],
    ['- runAdbShell: id\n  timeout: 50', 'shell', { line: 'id', timeoutMs: 50 }],
    ['- terminate: com.a/.Main', 'stop-app', { app: 'com.a' }],
    ['- AndroidBackButton', 'key', { key: 'BACK' }],
    ['- sleep: "300"', 'wait', { ms: 300 }],
  ])('%j', (item, action, args) => {
    expect(steps(script(item))).toEqual([[action, args]]);
  });

  test('a device id of digits stays text', () => {
    expect(read(script('- sleep: 1')).flow.device).toBe('0123');
  });

  test('unsupported keys are named with their lines', () => {
    expect(problems(`web: { url: x }\n${script('- javascript: 1\n- aiTap: a\n  images: []')}`)).toEqual([
      expect.stringMatching(/^1: "web" is not supported/),
      expect.stringMatching(/^7: "javascript" is not supported/),
      expect.stringMatching(/^9: "images" is not supported in aiTap/),
    ]);
  });
});

describe('JSON presets', () => {
  const table = JSON.stringify(
    {
      screen: { width: 1080 },
      actions: {
        cart: { type: 'tap', at: [0.7, 0.95] },
        onward: { type: 'scroll', pages: 0.5 },
        backward: { type: 'scroll', pages: -1 },
      },
    },
    null,
    '\t',
  );

  test('named actions run in the order asked for', () => {
    const { flow } = chooseActions(read(table), ['backward', 'cart', 'onward']);
    expect(flow.steps.map(({ args }) => args)).toEqual([
      { direction: 'up', pages: 1 },
      { target: { unit: [0.7, 0.95] } },
      { direction: 'down', pages: 0.5 },
    ]);
    expect(() => chooseActions(read(table), ['toString'])).toThrow(/no action "toString"/);
  });

  test('null is an absent field, and is never typed', () => {
    expect(problems('[{"type":"text","text":null}]')).toEqual(['1: The action text needs "text".']);
    expect(read('[{"type":"key","key":"BACK","comment":null}]').outline.steps).toEqual([
      { line: 1, label: 'key BACK' },
    ]);
  });

  test('a list of actions is a preset, and pixels are refused', () => {
    expect(steps('[{"type":"text","text":"你好"}]')).toEqual([['input', { text: '你好', mode: 'append' }]]);
    expect(problems('[\n{"type":"tap","at":[540,1200]}]')).toEqual([expect.stringMatching(/^2: "at\[0\]"/)]);
  });
});

test('a damaged flow gives problems, and never a throw', () => {
  const pieces = fc.constantFrom(
    ...': - [ ] { } * & ! | > # " \' ${ ${A} ? , ~ __proto__ 1e999 \n \t \n---\n'.split(' '),
    ' ',
  );
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(12), pieces), { minLength: 1, maxLength: 4 });
  fc.assert(
    fc.property(fc.constantFrom(...examples), edits, (example, changes) => {
      const source = changes.reduce((text, [place, cut, piece]) => {
        const start = place % text.length;
        return text.slice(0, start) + piece + text.slice(start + cut);
      }, example);
      const { outline } = read(source);
      expect(outline.problems.length + outline.steps.length).toBeGreaterThan(0);
      for (const { line } of outline.problems) expect(line).toBeLessThanOrEqual(source.split('\n').length);
    }),
    { seed: 5, numRuns: 700 },
  );
});

test('shards divide the flows with none left out', () => {
  expect(['1/3', '2/3', '3/3'].map((shard) => shardOf([1, 2, 3, 4], shard))).toEqual([[1, 4], [2], [3]]);
  expect(() => shardOf([1], '4/3')).toThrow(/no shard 4 of 3/);
});
