const mask = '[redacted]';

const secretName = String.raw`(?:pass(?:word|wd|phrase|code)|pwd|secret|token|credentials?|signature|(?:api|access|private|secret|auth|shared)[_-]?key|session[_-]?id)`;
/** Android calls its window and binder handles tokens. They are no secret, and they tie lines together. */
const handle = String.raw`(?:null|true|false)\b|granted=|android\.os\.Binder|\w{0,40}\{`;
const quoted = String.raw`\\"(?:(?!\\").)*|"(?:[^"\\\n]|\\.)*|'[^'\n]*`;

const rules: Array<[RegExp, (...parts: string[]) => string]> = [
  [
    /\b((?:authorization|cookie|x-api-key)\\?["']?[ \t]{0,8}[:=][ \t]{0,8})(?:(\\?["'])[^"'\\\n]*|.+)/gi,
    (_, name, quote = '') => `${name}${quote}${mask}`,
  ],
  [
    new RegExp(
      String.raw`(${secretName}\\?["']?[ \t]{0,8}[:=][ \t]{0,8})(?!${handle}|\[redacted)(${quoted}|[^\s&]+)`,
      'gi',
    ),
    (_, name, value = '') => `${name}${/^\\?["']/.exec(value)?.[0] ?? ''}${mask}`,
  ],
  [/\b(Bearer )[\w.~+/=-]{8,}/gi, (_, scheme) => `${scheme}${mask}`],
  [/(:\/\/[^\s/:@]{1,200}:)[^\s/@]{1,200}@/g, (_, user) => `${user}${mask}@`],
  [
    /(?<![\w-])(?:eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*|sk-[\w-]{20,}|AIza[\w-]{35}|AKIA[0-9A-Z]{16}|gh[pousr]_\w{30,}|xox[abpr]-[\w-]{10,}|ya29\.[\w.-]{20,})/g,
    () => mask,
  ],
];

/** Masks credentials of the common shapes. It cannot know every secret. */
export function redact(text: string): string {
  return rules.reduce((result, [pattern, replace]) => result.replace(pattern, replace), text);
}
