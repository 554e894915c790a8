/** Splits a line as a POSIX shell does, so that a host's quoting mistake has its real effect. */
export interface WordPart {
  kind: 'text' | 'variable' | 'command';
  value: string;
  quoted: boolean;
}

export type Word = WordPart[];
/** A string is an operator. */
export type Token = string | Word;

export class ShellSyntaxError extends Error {}

const OPERATOR = /&&|\|\||[12]?>&[12]|[12]?>>|[12]?>|[;|&()<\n]/y;
const VARIABLE = /\$(?:\{([^}]*)\}|([A-Za-z_]\w*|[\d?$@*#!]))/y;
const BLANK = /(?:[ \t]|\\\n|#[^\n]*)*/y;
const PLAIN = /[^ \t\n;|&()<>'"\\$`]+/y;

class Scanner {
  readonly #line: string;
  #at = 0;

  constructor(line: string) {
    this.#line = line;
  }

  /** Reads to the end of the line or, inside `$(`, to its closing bracket. */
  tokens(nested = false): Token[] {
    const tokens: Token[] = [];
    let depth = 0;
    for (this.#match(BLANK); this.#at < this.#line.length; this.#match(BLANK)) {
      const token = this.#match(OPERATOR)?.[0] ?? this.#word();
      if (token === '(') depth++;
      if (token === ')' && depth-- === 0 && nested) return tokens;
      tokens.push(token);
    }
    if (nested) throw new ShellSyntaxError("syntax error: unmatched '('");
    return tokens;
  }

  #match(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.#at;
    const match = pattern.exec(this.#line);
    if (match) this.#at = pattern.lastIndex;
    return match;
  }

  #word(): Word {
    const word: Word = [];
    const text = (value: string, quoted: boolean): void => void word.push({ kind: 'text', value, quoted });
    for (;;) {
      const match = this.#match(/'([^']*)'|\\(.?)/sy);
      const plain = match ? null : this.#match(PLAIN);
      if (match) text(match[1] ?? match[2] ?? '', true);
      else if (plain) text(plain[0], false);
      else if (this.#match(/"/y)) word.push(...this.#doubleQuoted());
      else if (this.#match(/'/y)) throw new ShellSyntaxError('no closing quote');
      else if (/[$`]/.test(this.#line[this.#at] ?? '')) word.push(this.#expansion(false));
      else return word;
    }
  }

  #doubleQuoted(): Word {
    const word: Word = [{ kind: 'text', value: '', quoted: true }];
    while (!this.#match(/"/y)) {
      if (this.#at >= this.#line.length) throw new ShellSyntaxError('no closing quote');
      const match = this.#match(/\\([$`"\\])|([^"$`\\]+|\\)/y);
      word.push(
        match ? { kind: 'text', value: match[1] ?? match[2] ?? '', quoted: true } : this.#expansion(true),
      );
    }
    return word;
  }

  #expansion(quoted: boolean): WordPart {
    if (this.#match(/\$\(/y)) {
      const start = this.#at;
      this.tokens(true);
      return { kind: 'command', value: this.#line.slice(start, this.#at - 1), quoted };
    }
    const command = this.#match(/`([^`]*)`/y);
    if (command) return { kind: 'command', value: command[1] ?? '', quoted };
    const variable = this.#match(VARIABLE);
    if (variable) return { kind: 'variable', value: variable[1] ?? variable[2] ?? '', quoted };
    if (this.#match(/\$/y)) return { kind: 'text', value: '$', quoted };
    throw new ShellSyntaxError('no closing quote');
  }
}

export function tokenize(line: string): Token[] {
  return new Scanner(line).tokens();
}
