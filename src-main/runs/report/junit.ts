import { XMLBuilder } from 'fast-xml-parser';
import type { FlowResult } from '@shared/commands/flows';
import { describeIncident } from '@shared/logs';

/** XML 1.0 cannot hold these, even as references. */
// oxlint-disable-next-line no-control-regex
const forbidden = /[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

/** A failure is the app's doing. An error kept the flow from being judged at all. */
function problemOf({ outcome, runId }: FlowResult): 'failure' | 'error' | null {
  if (outcome === 'stopped' || runId === null) return 'error';
  return outcome === 'failed' ? 'failure' : null;
}

function totals(results: FlowResult[]): Record<string, unknown> {
  return {
    '@_tests': results.length,
    '@_failures': results.filter((result) => problemOf(result) === 'failure').length,
    '@_errors': results.filter((result) => problemOf(result) === 'error').length,
    '@_time': (results.reduce((sum, { durationMs }) => sum + durationMs, 0) / 1000).toFixed(3),
  };
}

function testCase(result: FlowResult): Record<string, unknown> {
  const { name, file, serial, summary, error, folder, incidents, logError } = result;
  const problem = problemOf(result);
  const crashes = incidents.flatMap((incident) => [describeIncident(incident), ...incident.stack]);
  return {
    '@_name': name,
    '@_classname': serial,
    ...(file !== null && { '@_file': file }),
    '@_time': (result.durationMs / 1000).toFixed(3),
    ...(problem && {
      [problem]: {
        '@_message': summary,
        '@_type': error?.code ?? result.outcome,
        '#text': [summary, error?.cure].filter(Boolean).join('\n'),
      },
    }),
    'system-out': [summary, ...result.warnings, logError, folder && `Run: ${folder}`]
      .filter(Boolean)
      .join('\n'),
    ...(crashes.length > 0 && { 'system-err': crashes.join('\n') }),
  };
}

/** A suite for each device, a case for each flow. */
export function junitReport(results: FlowResult[]): string {
  const suites = [...new Set(results.map(({ serial }) => serial))].map((serial) => {
    const own = results.filter((result) => result.serial === serial);
    return { '@_name': serial, ...totals(own), testcase: own.map(testCase) };
  });
  const builder = new XMLBuilder({ ignoreAttributes: false, format: true, suppressBooleanAttributes: false });
  const xml = builder.build({ testsuites: { '@_name': 'Tapscope', ...totals(results), testsuite: suites } });
  return `<?xml version="1.0" encoding="UTF-8"?>\n${xml.replace(forbidden, '\ufffd')}`;
}
