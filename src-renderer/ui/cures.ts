import type { ErrorCode, ErrorInfo } from '@shared/errors';

/** A flag, or a call of `tapscope`. */
const commandLine = /(^|[\s(])--[a-z]|[`"]tapscope /;

/** Where the window has its own way to do what a cure gives only for the command line. */
const windowCures: Partial<Record<ErrorCode, string>> = {
  'no-device': 'Choose or connect a phone in the list at the top left.',
};

/** A cure is written for every caller. This leaves the part of it that somebody in the window can follow. */
export function cureInWindow({ code, cure = '' }: Pick<ErrorInfo, 'cure'> & Partial<ErrorInfo>): string {
  if (!commandLine.test(cure)) return cure;
  const own = code && windowCures[code];
  if (own) return own;
  return cure
    .replace(/with --[\w-]+ or (?=in )/g, '')
    .replace(/`tapscope doctor`/g, '“Check device”')
    .split(/(?<=\.) /)
    .flatMap((sentence) => {
      const clauses = sentence
        .replace(/\.$/, '')
        .split(/(?<!,)(?=,? or (?:by |run |try |pass |add |with |start )|[;:] |, (?:with|give) | \()/);
      const first = clauses.findIndex((clause) => commandLine.test(clause));
      return first === 0 ? [] : `${clauses.slice(0, first < 0 ? undefined : first).join('')}.`;
    })
    .join(' ');
}

/** The reason of a failed tree ends in its cure. Any other message may quote the person's own text, and stays whole. */
export function messageInWindow({ code, message }: Pick<ErrorInfo, 'code' | 'message'>): string {
  return code === 'tree-failed' ? cureInWindow({ cure: message }) : message;
}
