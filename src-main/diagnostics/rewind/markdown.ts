import { reportFiles, stepPictureName } from '@shared/bug-report';
import type { BugReport } from '@shared/commands/bugs';
import type { Incident } from '@shared/events';
import { incidentNames } from '@shared/logs';
import { countOf } from '@shared/runs/timeline';

export interface ReportContent extends Pick<
  BugReport,
  'title' | 'notes' | 'facts' | 'from' | 'to' | 'parts' | 'screenIsBeforeCrash'
> {
  steps: Array<{ at: number; caption: string; needsPicture: boolean }>;
  incidents: Array<{ at: number; incident: Incident }>;
  hasTree: boolean;
  logLines: number;
}

/** A phone's words stay words: no markup, no link, no mention of a colleague, and one line. */
function plain(text: string): string {
  return text.replace(/\s+/g, ' ').replace(/[\\`*_[\]<>&|~#!@$]|(?<=\w):(?=\/\/)/g, '\\$&');
}

function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}\n${text}\n${fence}`;
}

export function reportMarkdown(report: ReportContent): string {
  const { title, notes, facts, from, to, parts, steps, incidents } = report;
  const clock = (at: number): string => new Date(Math.max(0, at - from)).toISOString().slice(15, 19);
  const inVideo = (at: number): string => (parts.video ? ` (${clock(at)} in the video)` : '');
  const stepLines = steps.map(({ at, caption, needsPicture }, index) => {
    const picture = needsPicture ? `, marked in \`${stepPictureName(index + 1)}\`` : '';
    return `${index + 1}. ${plain(caption)}${picture}${inVideo(at)}`;
  });
  const tree = report.hasTree ? `, with its tree in \`${reportFiles.tree}\`` : '';
  const files = [
    parts.video && `- \`${reportFiles.video}\`: ${clock(to)} of the screen, with the touches`,
    parts.screen &&
      `- \`${reportFiles.screen}\`: the screen ${report.screenIsBeforeCrash ? 'before the crash' : 'at the end'}${tree}`,
    parts.log && `- \`${reportFiles.log}\`: ${countOf(report.logLines, 'line')} of the phone's log`,
  ].filter(Boolean);
  const sections = [
    `# ${plain(title)}`,
    // The tester's own Markdown.
    notes.trim(),
    '## Steps',
    stepLines.join('\n') || 'Tapscope saw no step in this time.',
    ...incidents.flatMap(({ at, incident }) => [
      `## ${incidentNames[incident.kind]}${incident.package ? ` in ${plain(incident.package)}` : ''}`,
      `${plain(incident.summary)}${inVideo(at)}`,
      fenced(incident.stack.join('\n')),
    ]),
    '## Environment',
    Object.entries({ ...facts, Time: new Date(to).toISOString().replace(/T(.{8}).*/, ' $1 UTC') })
      .map(([name, value]) => `- **${plain(name)}:** ${plain(value)}`)
      .join('\n'),
    ...(files.length > 0 ? ['## In the zip', files.join('\n')] : []),
  ];
  return `${sections.filter(Boolean).join('\n\n')}\n`;
}
