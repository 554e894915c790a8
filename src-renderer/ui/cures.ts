import { type ErrorCode, type ErrorInfo, toErrorInfo } from '@shared/errors';

/** A flag, a call of `tapscope`, or a variable as another way to do the same. */
const commandLine = /(^|[\s(])--[a-z]|[`"]tapscope | or with TAPSCOPE_/;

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
    .replace(/[`"]tapscope doctor[`"]/g, '“Check device”')
    .replace(/"tapscope calibrate"/g, '“Calibrate” in the model’s settings')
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

/** The cause and the cure as one line. */
export function errorInWindow(error: unknown): string {
  const info = toErrorInfo(error);
  return `${info.message} ${cureInWindow(info)}`.trim();
}
