export type Fact = string | number | boolean;

/** What the device did not print is absent. It is never filled in with a zero. */
export interface Findings {
  facts?: Record<string, Fact | undefined>;
  rows?: Array<Record<string, Fact | undefined>>;
  note?: string;
}

export interface ReportSection extends Findings {
  title: string;
  command: string;
  /** `unknown-format` has `raw` in place of findings; `unavailable` and `failed` have a note. */
  status: 'ok' | 'unknown-format' | 'unavailable' | 'failed';
  /** The output or the rows reached their limit. */
  cut: boolean;
  raw?: string;
}

export const reportTopics = {
  device: 'Device',
  app: 'App',
  background: 'Background work',
  crashes: 'Crash and ANR history',
  notifications: 'Notifications',
  power: 'Thermal and battery',
  network: 'Network use',
  connectivity: 'Wi-Fi and connectivity',
  doze: 'Doze',
} as const;

export type ReportTopic = keyof typeof reportTopics;

export interface Report {
  topic: ReportTopic;
  package: string | null;
  sections: ReportSection[];
}

export interface QueryResult {
  command: string;
  text: string;
  cut: boolean;
}

export const sectionStatusNames: Record<Exclude<ReportSection['status'], 'ok'>, string> = {
  'unknown-format': 'Unknown format, shown raw',
  unavailable: 'Not on this device',
  failed: 'Failed',
};

export function printReport(report: Pick<Report, 'package' | 'sections'>): string {
  const pairs = (values: Findings['facts'] = {}): string[] =>
    Object.entries(values).flatMap(([name, value]) => (value === undefined ? [] : [`${name}: ${value}`]));
  const sections = report.sections.map(({ title, command, status, cut, facts, rows = [], note, raw }) =>
    [
      `${title} (${command})${status === 'ok' ? '' : `: ${sectionStatusNames[status]}`}`,
      ...pairs(facts),
      ...rows.map((row) => `- ${pairs(row).join('; ')}`),
      ...(note ? [note] : []),
      ...(raw?.trimEnd().split('\n') ?? []),
      ...(cut ? ['Cut at the limit.'] : []),
    ].join('\n  '),
  );
  return [...(report.package ? [report.package] : []), ...sections].join('\n\n');
}
