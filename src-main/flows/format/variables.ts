import { shellLine } from '@main/adb/shell';

// Before the YAML is parsed, `${NAME}` becomes a mark that is plain text to the parser. Values are put in only
// afterwards, so that none can change the flow's structure. Unicode keeps these two characters for such use.
const open = '\ufdd0';
const close = '\ufdd1';
const marks = /\ufdd0(\w+)\ufdd1/g;
const dollar = `${open}$${close}`;

export type Values = (name: string) => string | undefined;

export function variable(name: string): string {
  return `${open}${name}${close}`;
}

/** `${$}` stands for a dollar sign. */
export function markVariables(source: string): string {
  return source.replace(/\$\{ *([A-Za-z_]\w*|\$) *\}/g, (_, name: string) => variable(name));
}

export function unmarkVariables(text: string): string {
  return text.replace(/\ufdd0(\w+|\$)\ufdd1/g, (_, name: string) => `\${${name}}`);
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
  const filled = line.replace(/\ufdd0(\w+)\ufdd1|\\[\\"]|\\'|['"]/g, (token, name: string | undefined) => {
    if (name === undefined) {
      if (quote === "'" ? token.endsWith("'") : token === quote) quote = '';
      else if (quote === '' && token.length === 1) quote = token;
      return token;
    }
    const value = values(name);
    if (value === undefined) return unmarkVariables(token);
    assignments.add(`flow_${name}=${shellLine([value])}; `);
    const reference = `\${flow_${name}}`;
    return quote === '"' ? reference : `${quote}"${reference}"${quote}`;
  });
  return [...assignments, filled].join('');
}
