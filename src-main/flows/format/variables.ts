import { shellLine } from '@main/adb/shell';

// Before the YAML is parsed, `${NAME}` becomes a mark that is plain text to the parser. Values are put in only
// afterwards, so that none can change the flow's structure. Unicode keeps these two characters for such use.
const open = '\ufdd0';
const close = '\ufdd1';
const marks = /\ufdd0([^\ufdd1$]+)\ufdd1/g;
// Maestro's `${…}` holds JavaScript.
const scripts = /\ufdd2([^\ufdd3]*)\ufdd3/g;
const dollar = `${open}$${close}`;

export type Values = (name: string) => string | undefined;

export function variable(name: string): string {
  return `${open}${name}${close}`;
}

export function script(source: string): string {
  return `\ufdd2${source}\ufdd3`;
}

/** `${$}` stands for a dollar sign. With `paths`, a name may lead into a saved value: `${cart.items[0].name}`. */
export function markVariables(source: string, paths = false): string {
  const pattern = paths
    ? /\$\{ *([\p{L}_][\p{L}\p{N}_-]*(?:\.[\p{L}\p{N}_-]+|\[\d+\])*|\$) *\}/gu
    : /\$\{ *([A-Za-z_]\w*|\$) *\}/g;
  return source.replace(pattern, (_, name: string) => variable(name.replace(/\[(\d+)\]/g, '.$1')));
}

/**
 * By Maestro's rule a script holds no dollar sign and ends at the last brace, and a backslash before it makes it text.
 * https://github.com/mobile-dev-inc/Maestro/blob/487407f/maestro-orchestra-models/src/main/java/maestro/orchestra/util/Env.kt
 */
export function markScripts(text: string): string {
  return text.replace(/(\\?)\$\{([^$]*)\}/g, (whole, escaped: string, source: string) =>
    escaped ? whole.slice(1) : script(source),
  );
}

export function unmarkVariables(text: string): string {
  return text.replace(/[\ufdd0\ufdd2]([^\ufdd1\ufdd3]*)[\ufdd1\ufdd3]/g, (_, name: string) => `\${${name}}`);
}

export function scriptsIn(text: string): string[] {
  return [...text.matchAll(scripts)].map(([, source = '']) => source);
}

/** Text and scripts in turn, beginning and ending with text. */
export function splitScripts(text: string): string[] {
  return text.split(scripts);
}

/** Whether the text holds no variable and no script. */
export function isFixed(text: string): boolean {
  return !/[\ufdd0\ufdd2]/.test(text);
}

/** The text with its variables and scripts, and `standIn` for each stretch between them. */
export function replaceFixed(text: string, standIn: string): string {
  return text.replace(
    /([\ufdd0\ufdd2][^\ufdd1\ufdd3]*.)|[^\ufdd0\ufdd2]+/g,
    (_, mark?: string) => mark ?? standIn,
  );
}

/** Of `cart.total`, the variable `cart`. */
export function rootOf(name: string): string {
  return name.split('.')[0] ?? name;
}

export function protectDollars(text: string): string {
  return text.replaceAll('${', () => `${dollar}{`);
}

export function restoreDollars(text: string): string {
  return text.replaceAll(dollar, () => '$');
}

/** Text and variable names in turn, beginning and ending with text. */
export function splitVariables(text: string): string[] {
  return text.split(marks);
}

export function variablesIn(value: unknown): string[] {
  return [...new Set([...(JSON.stringify(value) ?? '').matchAll(marks)].map(([, name = '']) => name))];
}

export function mapStrings<Value>(value: Value, change: (text: string) => string): Value {
  return JSON.parse(JSON.stringify(value), (_, item: unknown) =>
    typeof item === 'string' ? change(item) : item,
  );
}

/** A variable with no value stays as it was written. */
export function fill(text: string, values: Values): string {
  return text.replace(marks, (mark, name: string) => values(name) ?? unmarkVariables(mark));
}

/**
 * Hands values to the phone's shell as shell variables, whose content is never read as code. A variable with no
 * value is left to that shell. A line that is one variable and nothing else is that variable's value.
 */
export function fillShellLine(line: string, values: Values): string {
  const parts = splitVariables(line.trim());
  if (parts.length === 3 && parts[0] === '' && parts[2] === '') return fill(line, values);
  const assignments = new Set<string>();
  let quote = '';
  const filled = line.replace(
    /\ufdd0([^\ufdd1]+)\ufdd1|\\[\\"]|\\'|['"]/g,
    (token, name: string | undefined) => {
      if (name === undefined) {
        if (quote === "'" ? token.endsWith("'") : token === quote) quote = '';
        else if (quote === '' && token.length === 1) quote = token;
        return token;
      }
      const value = values(name);
      if (value === undefined) return unmarkVariables(token);
      const own = `flow_${name.replace(/\W/g, (character) => `_${character.charCodeAt(0)}`)}`;
      assignments.add(`${own}=${shellLine([value])}; `);
      const reference = `\${${own}}`;
      return quote === '"' ? reference : `${quote}"${reference}"${quote}`;
    },
  );
  return [...assignments, filled].join('');
}
