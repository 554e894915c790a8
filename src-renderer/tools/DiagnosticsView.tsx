import { Copy, Terminal } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { diagnose, queryContent, queryDumpsys, querySettings, readFocus } from '@shared/commands/diagnostics';
import {
  type Report,
  type ReportSection,
  type ReportTopic,
  printReport,
  reportTopics,
} from '@shared/diagnostics';
import { call, type CallOptions } from '../bridge';
import { useStage } from '../stage/store';
import { copy, EmptyState, Form, IconButton, Select } from '../ui';
import { Answer, RefreshButton } from './ReadingParts';
import { ReportSections } from './ReportSections';
import { showTool, useTools, type Subject } from './store';
import { useReading } from './use-reading';

type Query = Exclude<Subject, ReportTopic | 'focus'>;
type Sections = Pick<Report, 'package' | 'sections'>;

const subjects: Record<Subject, string> = {
  ...reportTopics,
  focus: 'TV focus',
  dumpsys: 'Query: dumpsys',
  settings: 'Query: settings',
  content: 'Query: content',
};
const examples: Record<Query, string> = {
  dumpsys: 'window displays',
  settings: 'global airplane_mode_on',
  content: 'content://settings/system',
};
const packageHints: Partial<Record<Subject, string>> = {
  app: 'Package; by default the app in front',
  background: 'Package; by default the app in front',
  crashes: 'Package; by default all',
  notifications: 'Package; by default all',
};

const isQuery = (subject: Subject): subject is Query => subject in examples;

async function ask(query: Query, line: string, options: CallOptions): Promise<ReportSection> {
  const words = line.split(/\s+/);
  const { command, text, cut } = await (query === 'dumpsys'
    ? call(queryDumpsys, { words }, options)
    : query === 'content'
      ? call(queryContent, { uri: line }, options)
      : call(
          querySettings,
          { namespace: words[0] as 'global', key: words.slice(1).join(' ') || undefined },
          options,
        ));
  return { title: 'Output', command, status: 'ok', cut, raw: text || 'The device printed nothing.' };
}

async function focusSections(options: CallOptions): Promise<ReportSection[]> {
  const { status, reason, focused, visible } = await call(readFocus, {}, options);
  const about = { command: 'focus', status: status === 'failed' ? 'failed' : 'ok' } as const;
  const facts = {
    Labels: focused?.labels.join(' · ') || undefined,
    Class: focused?.class,
    Id: focused?.id || undefined,
    Package: focused?.package,
  };
  const note = reason ?? (focused ? undefined : 'Nothing has focus. Press an arrow key on the phone.');
  return [
    { ...about, title: 'Focused', cut: focused?.cut ?? false, facts, note },
    { ...about, title: 'Visible labels', cut: visible.cut, note: visible.labels.join(' · ') },
  ];
}

async function read(subject: Subject, given: string, options: CallOptions): Promise<Sections> {
  if (subject === 'focus') return { package: null, sections: await focusSections(options) };
  if (isQuery(subject)) return { package: null, sections: given ? [await ask(subject, given, options)] : [] };
  return call(diagnose, { topic: subject, package: given || undefined, raw: true }, options);
}

export function DiagnosticsView(): ReactNode {
  const { subject, package: name } = useTools();
  const [lines, setLines] = useState<Partial<Record<Query, string>>>({});
  const settledAt = useStage((stage) => (subject === 'focus' ? stage.settledAt : null));
  const hint = isQuery(subject) ? `Such as ${examples[subject]}` : packageHints[subject];
  const given = isQuery(subject) ? (lines[subject] ?? '') : hint ? name : '';
  const reading = useReading(
    `${subject} ${given}`,
    (options) => read(subject, given, options),
    settledAt ?? 0,
  );

  const submit = (form: HTMLFormElement): void => {
    const typed = form.querySelector('input')?.value.trim() ?? '';
    if (typed === given) reading.again();
    else if (isQuery(subject)) setLines({ ...lines, [subject]: typed });
    else showTool('diagnostics', { package: typed });
  };
  const copyAnswer = ({ sections, ...rest }: Sections): void => {
    const brief = sections.map((each) =>
      isQuery(subject) || each.status !== 'ok' ? each : { ...each, raw: undefined },
    );
    copy(printReport({ ...rest, sections: brief }), 'the report');
  };

  return (
    <>
      <Form className="toolbar" run={submit}>
        <Select
          label="Topic"
          value={subject}
          options={subjects}
          onChange={(chosen) => showTool('diagnostics', { subject: chosen })}
        />
        {hint ? (
          <input
            key={subject + given}
            className="grow"
            aria-label={isQuery(subject) ? 'Query' : 'Package'}
            placeholder={hint}
            defaultValue={given}
          />
        ) : (
          <span className="grow" />
        )}
        <IconButton
          icon={Copy}
          label="Copy the report"
          disabled={!reading.value?.sections.length}
          onClick={() => reading.value && copyAnswer(reading.value)}
        />
        <RefreshButton reading={reading} />
      </Form>
      <div className="scroll">
        <Answer reading={reading}>
          {({ package: about, sections }) => (
            <>
              {about && <h3 className="tools-subject">{about}</h3>}
              <ReportSections sections={sections} showRaw={isQuery(subject)} />
              {sections.length === 0 && (
                <EmptyState icon={Terminal} title="Ask the device">
                  Type a query and press Enter. Only forms that change nothing are run.
                </EmptyState>
              )}
            </>
          )}
        </Answer>
      </div>
    </>
  );
}
