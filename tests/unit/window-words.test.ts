import { readdirSync, readFileSync } from 'node:fs';
import { sep } from 'node:path';
import { describe, expect, test } from 'vitest';
import { TapscopeError, toErrorInfo } from '@shared/errors';
import { levelOf, withLevel } from '../../src-renderer/logs/level-term';
import { errorInWindow } from '../../src-renderer/ui/cures';

test('the window shows its own cure, which crosses to it with the error, and else the one for everybody', () => {
  const shown = (cures: object) => {
    const sent = JSON.stringify(toErrorInfo(new TapscopeError('failed', 'It failed.', cures)));
    return errorInWindow(TapscopeError.from(JSON.parse(sent)));
  };
  const cure = 'Connect by cable, or pass --force.';
  expect(shown({ cure, windowCure: 'Connect by cable.' })).toBe('It failed. Connect by cable.');
  expect(shown({ cure, windowCure: '' })).toBe('It failed.');
  expect(shown({ cure: 'Unlock the phone.' })).toBe('It failed. Unlock the phone.');
});

describe('what the window can be told', () => {
  /** Command declarations hold help and printed results. The other files serve only the command line or a test. */
  const neverShown = new RegExp(
    '^src-shared/commands/|^src-main/(surfaces|setup|virtual-phone|desktop)|' +
      '/(approvals|maestro-test|commands/taps|commands/variants)\\.ts$',
  );
  /** Cures for a wrong use of flags, and for a refusal that is made only where there is no window. */
  const windowless = /^Give (--|X and Y)|--accept all|--yes/;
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
          file,
          text: quoted
            .replace(/^['"`]|['"`]$/g, '')
            .replaceAll('\\`', '`')
            .replace(/\$\{[^}]*\}/g, 'X')
            .trim(),
          hasOwnCure: /^( : \w+)?,\s*windowCure:/.test(source.slice(index + quoted.length)),
        }))
        .filter(
          ({ text, hasOwnCure }) =>
            !hasOwnCure && !windowless.test(text) && /^\S+ .*[a-z] [a-z]|^[A-Z]/s.test(text),
        );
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
