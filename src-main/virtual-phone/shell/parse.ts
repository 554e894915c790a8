import { ShellSyntaxError, type Token, tokenize, type Word } from './tokens';

export interface Redirect {
  operator: string;
  target: Word;
}

export type Statement =
  | { kind: 'simple'; words: Word[] }
  | { kind: 'list'; statements: Statement[] }
  | { kind: '&&' | '||' | '|'; left: Statement; right: Statement }
  | { kind: 'not'; body: Statement }
  | { kind: 'redirect'; body: Statement; redirects: Redirect[] }
  | { kind: 'if'; test: Statement; yes: Statement; no?: Statement }
  | { kind: 'for'; name: string; values: Word[]; body: Statement };

const CLOSERS = ['then', 'elif', 'else', 'fi', 'do', 'done', '}', ')'];

class Parser {
  readonly #tokens: Token[];

  constructor(tokens: Token[]) {
    this.#tokens = tokens;
  }

  script(): Statement {
    const script = this.#list();
    if (this.#tokens.length > 0) throw this.#unexpected();
    return script;
  }

  /** The next token, if it is an operator or a bare word. */
  #peek(): string | undefined {
    const [token] = this.#tokens;
    if (typeof token === 'string') return token;
    return token?.length === 1 && token[0]?.kind === 'text' && !token[0].quoted ? token[0].value : undefined;
  }

  #take(...wanted: string[]): boolean {
    return wanted.includes(this.#peek() ?? '') && this.#tokens.shift() !== undefined;
  }

  #word(): Word | undefined {
    return Array.isArray(this.#tokens[0]) ? (this.#tokens.shift() as Word) : undefined;
  }

  #unexpected(): Error {
    return new ShellSyntaxError(`syntax error: unexpected '${this.#peek() ?? 'EOF'}'`);
  }

  #list(closer?: string): Statement {
    const statements = [];
    for (;;) {
      while (this.#take('\n'));
      if (this.#tokens.length === 0 || CLOSERS.includes(this.#peek() ?? '')) break;
      statements.push(this.#chain());
      // A background job runs in its turn.
      if (!this.#take(';', '&', '\n')) break;
    }
    if (closer && !this.#take(closer)) throw this.#unexpected();
    return { kind: 'list', statements };
  }

  #chain(): Statement {
    let left = this.#pipeline();
    for (let kind = this.#peek(); kind === '&&' || kind === '||'; kind = this.#peek()) {
      this.#take(kind);
      left = { kind, left, right: this.#pipeline() };
    }
    return left;
  }

  #pipeline(): Statement {
    if (this.#take('!')) return { kind: 'not', body: this.#pipeline() };
    const left = this.#command();
    return this.#take('|') ? { kind: '|', left, right: this.#pipeline() } : left;
  }

  #command(): Statement {
    const compound = this.#compound();
    const words: Word[] = [];
    const redirects: Redirect[] = [];
    for (;;) {
      const [operator] = this.#tokens;
      if (typeof operator === 'string' && /[<>]/.test(operator)) {
        this.#tokens.shift();
        const target = operator.includes('&') ? [] : this.#word();
        if (!target) throw this.#unexpected();
        redirects.push({ operator, target });
        continue;
      }
      const word = compound ? undefined : this.#word();
      if (!word) break;
      words.push(word);
    }
    if (!compound && words.length + redirects.length === 0) throw this.#unexpected();
    return { kind: 'redirect', body: compound ?? { kind: 'simple', words }, redirects };
  }

  #compound(): Statement | undefined {
    if (this.#take('(')) return this.#list(')');
    if (this.#take('{')) return this.#list('}');
    if (this.#take('if')) return this.#conditional();
    if (!this.#take('for')) return undefined;
    const name = this.#word()?.[0]?.value;
    if (!name || !this.#take('in')) throw this.#unexpected();
    const values = [];
    for (let word = this.#word(); word; word = this.#word()) values.push(word);
    if (!this.#take(';', '\n') || !this.#take('do')) throw this.#unexpected();
    return { kind: 'for', name, values, body: this.#list('done') };
  }

  #conditional(): Statement {
    const [test, yes] = [this.#list('then'), this.#list()];
    if (this.#take('elif')) return { kind: 'if', test, yes, no: this.#conditional() };
    if (this.#take('else')) return { kind: 'if', test, yes, no: this.#list('fi') };
    if (!this.#take('fi')) throw this.#unexpected();
    return { kind: 'if', test, yes };
  }
}

export function parse(line: string): Statement {
  return new Parser(tokenize(line)).script();
}
