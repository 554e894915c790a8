import { readdirSync, readFileSync } from 'node:fs';
import { sep } from 'node:path';
import { describe, expect, test } from 'vitest';
import { levelOf, withLevel } from '../../src-renderer/logs/level-term';
import { cureInWindow } from '../../src-renderer/ui/cures';

test.each([
  [
    'Raise the limit with --max-steps or in Settings, or split the prompt.',
    'Raise the limit in Settings, or split the prompt.',
  ],
  ['Set one in Settings, or with TAPSCOPE_MODEL_NAME.', 'Set one in Settings.'],
  ['Connect by cable, or pass --force.', 'Connect by cable.'],
  ['Give the exact package; `tapscope apps list` shows them.', 'Give the exact package.'],
  [
    'Press Wake or run `tapscope wake`. A PIN must be entered by hand.',
    'Press Wake. A PIN must be entered by hand.',
  ],
  [
    'Unlock the phone and try again, or run `tapscope doctor`.',
    'Unlock the phone and try again, or run “Check device”.',
  ],
  ['`tapscope runs list` shows the runs that are kept.', ''],
  [
    'Unlock the phone, or choose a value that it allows.',
    'Unlock the phone, or choose a value that it allows.',
  ],
])('a cure in the window names no flag and no command line: %s', (cure, shown) => {
  expect(cureInWindow({ cure })).toBe(shown);
});

describe('what the window can be told', () => {
  /** Command declarations hold help and printed results. The other files serve only the command line or a test. */
  const neverShown = new RegExp(
    '^src-shared/commands/|^src-main/(surfaces|setup|virtual-phone|desktop)|' +
      '/(approvals|maestro-test|commands/taps|commands/variants)\\.ts$',
  );
  const sentence = /'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*"|`(?:[^`\\\n]|\\.)*`|(?<=>)[^<>{}=;]+(?=[<{])/g;
  const texts = ['src-main', 'src-shared', 'src-renderer']
    .flatMap((root) =>
      readdirSync(root, { recursive: true, encoding: 'utf8' }).map(
        (path) => `${root}/${path.replaceAll(sep, '/')}`,
      ),
    )
    .filter((file) => /\.tsx?$/.test(file) && !neverShown.test(file))
    .flatMap((file) => {
      const source = readFileSync(file, 'utf8').replace(/\/\*\*[^]*?\*\/|^\s*\/\/.*/gm, '');
      return [...source.matchAll(sentence)]
        .map(({ 0: quoted, index }) => ({
          text: quoted
            .replace(/^['"`]|['"`]$/g, '')
            .replaceAll('\\`', '`')
            .replace(/\$\{[^}]*\}/g, 'X')
            .trim(),
          isCure: /cure\b[^;]*$/i.test(source.slice(Math.max(0, index - 400), index)),
        }))
        .filter(({ text }) => /^\S+ .*[a-z] [a-z]|^[A-Z]/s.test(text))
        .map(({ text, isCure }) => ({ file, text: isCure ? cureInWindow({ cure: text }) : text }));
    });

  test.each([
    ['a flag of the command line', /(^|\s|(?<!var)\()--(?!mmproj)[a-z]/],
    ['a word of ours', /\b(the stage|Stages?|Dump|uiautomator dump|UiAutomation|[Ll]iteral planner)\b/],
  ])('never has %s', (_, pattern) => {
    expect(texts.length).toBeGreaterThan(1500);
    expect(texts.filter(({ text }) => pattern.test(text))).toEqual([]);
  });
});

describe("the log's level picker", () => {
  test.each([
    ['', 'level:error '],
    ['package:shop level:WARN time out', 'level:error package:shop time out'],
    ['tag:a | level:warn', 'level:error tag:a | level:warn'],
    ['"x level:warn y" -level:info', 'level:error "x level:warn y" -level:info'],
  ])('changes only a term that holds for the whole query: %s', (query, changed) => {
    expect(withLevel(query, 'error')).toBe(changed);
    expect(levelOf(changed)).toBe('error');
    expect(levelOf(withLevel(changed, 'verbose'))).toBe('verbose');
  });
});
