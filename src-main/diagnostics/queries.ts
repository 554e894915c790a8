import type { AdbLink, ShellResult } from '@main/adb/link';
import type { QueryResult } from '@shared/diagnostics';
import { TapscopeError } from '@shared/errors';
import { redact } from './redact';

/**
 * The forms of dumpsys that only read. Many services take commands too (`battery unplug`, `gfxinfo P reset`,
 * `deviceidle force-idle`), so anything that is not listed is refused. PACKAGE has a dot, which no command has.
 */
const reviewedForms: Record<string, string[]> = {
  '-l': [''],
  SurfaceFlinger: ['', '--list', '--display-id'],
  accessibility: [''],
  activity: [
    ...['', 'top', 'lastanr', 'recents'],
    ...['activities', 'broadcasts', 'exit-info', 'processes', 'providers', 'services'].flatMap((part) => [
      part,
      `${part} PACKAGE`,
    ]),
  ],
  alarm: [''],
  appops: ['', '--package PACKAGE'],
  audio: [''],
  battery: [''],
  batterystats: ['', 'PACKAGE', '--charged', '--charged PACKAGE'],
  connectivity: [''],
  cpuinfo: [''],
  deviceidle: ['', 'whitelist'],
  diskstats: [''],
  display: [''],
  dropbox: ['', 'TAG', '--print TAG'],
  gfxinfo: ['', 'PACKAGE', 'PACKAGE framestats'],
  input: [''],
  input_method: [''],
  jobscheduler: ['', 'PACKAGE'],
  media_session: [''],
  meminfo: ['', 'PACKAGE'],
  netpolicy: [''],
  netstats: ['', 'detail'],
  notification: [''],
  package: ['', 'PACKAGE'],
  power: [''],
  procstats: ['', 'PACKAGE'],
  sensorservice: [''],
  thermalservice: [''],
  usagestats: [''],
  wifi: [''],
  window: ['', 'displays', 'policy', 'windows'],
};

const placeholders = new Map([
  ['PACKAGE', /^[A-Za-z]\w*(\.\w+)+$/],
  ['TAG', /^\w+$/],
]);

export function reviewDumpsys([service = '', ...words]: string[]): void {
  const forms = Object.hasOwn(reviewedForms, service) ? reviewedForms[service] : undefined;
  const fits = (form: string): boolean => {
    const parts = form === '' ? [] : form.split(' ');
    return (
      parts.length === words.length &&
      parts.every((part, index) => placeholders.get(part)?.test(words[index] ?? '') ?? part === words[index])
    );
  };
  if (forms?.some(fits)) return;
  const known = forms?.map((form) => `${service} ${form}`.trim()) ?? Object.keys(reviewedForms);
  throw new TapscopeError(
    'usage',
    `"dumpsys ${[service, ...words].join(' ')}" is not a reviewed read-only form.`,
    {
      cure: `Use one of: ${known.join(', ')}. Anything else is for the shell action.`,
    },
  );
}

export interface QueryLimits {
  timeoutMs: number;
  maxBytes: number;
  signal: AbortSignal;
}

/** These tools exit 0 when they fail, so their first words decide. */
export function troubleIn(output: string): { missing: boolean; text: string } | null {
  const head = output.trimStart().slice(0, 1000);
  const [text = ''] = head.split(/\r?\n/);
  if (/^Can't find service|^(\S*sh: )(.*: )?\S+: (inaccessible or )?not found/.test(head))
    return { missing: true, text };
  if (
    /^(Permission Denial|Security exception|Error (while|dumping)|\*\*\* SERVICE .* DUMP TIMEOUT)/.test(head)
  ) {
    return { missing: false, text: head.split(/\r?\n/, 2).join(' ').trim() };
  }
  return null;
}

/** Whether the output reached its limit, or dumpsys gave up on the service. */
export const isCut = ({ cut, stdout }: ShellResult): boolean =>
  cut || /\*\*\* SERVICE .* DUMP TIMEOUT/.test(stdout);

export async function runQuery(adb: AdbLink, words: string[], limits: QueryLimits): Promise<QueryResult> {
  const result = await adb.run(words, limits);
  const { stdout, stderr, exitCode } = result;
  const command = words.join(' ');
  const trouble = troubleIn(stdout.trim() || stderr)?.text ?? (exitCode ? (stderr || stdout).trim() : null);
  if (trouble !== null) {
    throw new TapscopeError('failed', `"${command}" failed: ${redact(trouble).slice(0, 1000)}`);
  }
  return { command, text: redact(stdout || stderr), cut: isCut(result) };
}
