import type { ReactNode } from 'react';
import { type Fact, type Findings, type ReportSection, sectionStatusNames } from '@shared/diagnostics';
import { Badge, Pre, Section } from '../ui';
import { formatBytes } from './store';

const withoutBytes = (name: string): string => name.replace(' (bytes)', '');

function show(name: string, value: Fact | undefined): string {
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  if (typeof value === 'number' && name.endsWith('(bytes)')) return formatBytes(value);
  return String(value ?? '–');
}

export function Facts({ facts = {} }: Pick<Findings, 'facts'>): ReactNode {
  const known = Object.entries(facts).filter(([, value]) => value !== undefined);
  if (known.length === 0) return null;
  return (
    <dl className="facts tools-facts">
      {known.map(([name, value]) => (
        <div key={name}>
          <dt>{withoutBytes(name)}</dt>
          <dd>{show(name, value)}</dd>
        </div>
      ))}
    </dl>
  );
}

export function Rows({ rows = [] }: Pick<Findings, 'rows'>): ReactNode {
  const names = new Set(rows.flatMap(Object.keys));
  const columns = [...names].filter((name) => rows.some((row) => row[name] !== undefined));
  if (rows.length === 0) return null;
  return (
    <div className="tools-table">
      <table>
        <thead>
          <tr>
            {columns.map((name) => (
              <th key={name}>{withoutBytes(name)}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={index}>
              {columns.map((name) => (
                <td key={name} className={show(name, row[name]).length > 32 ? 'tools-long' : undefined}>
                  {show(name, row[name])}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function ReportSections({
  sections,
  showRaw,
}: {
  sections: ReportSection[];
  showRaw: boolean;
}): ReactNode {
  return sections.map(({ title, command, status, cut, facts, rows, note, raw }) => (
    <Section
      key={title}
      title={title}
      actions={
        <>
          {cut && <Badge tone="warning">Cut at the limit</Badge>}
          {status !== 'ok' && (
            <Badge tone={status === 'failed' ? 'danger' : 'warning'}>{sectionStatusNames[status]}</Badge>
          )}
        </>
      }
    >
      <Facts facts={facts} />
      <Rows rows={rows} />
      {note && <p className="muted">{note}</p>}
      {raw !== undefined && (
        <details open={showRaw || status === 'unknown-format'}>
          <summary className="hint mono truncate">{command}</summary>
          <Pre className="well tools-raw">{raw}</Pre>
        </details>
      )}
    </Section>
  ));
}
