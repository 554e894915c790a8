export interface Finding {
  name: string;
  /** `unknown` is for what this device gives no way to tell. */
  status: 'ok' | 'warning' | 'failed' | 'unknown';
  detail: string;
}

export interface DoctorReport {
  /** The format's version. */
  version: 1;
  serial: string | null;
  passed: boolean;
  checks: Finding[];
  /** All of it as text, to paste into a bug. */
  report: string;
  /** Where the text was written, if it was. */
  file: string | null;
}

const MARKS = { ok: 'ok', warning: 'WARN', failed: 'FAIL', unknown: '?' };

export function formatFindings(title: string, findings: Finding[]): string {
  const width = Math.max(...findings.map(({ name }) => name.length));
  const lines = findings.map(
    ({ name, status, detail }) => `${MARKS[status].padEnd(4)}  ${name.padEnd(width)}  ${detail}`,
  );
  return [title, '', ...lines].join('\n');
}
