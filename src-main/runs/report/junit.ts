import { XMLBuilder } from 'fast-xml-parser';
import { isBad, type FlowResult } from '@shared/commands/flows';
import { groupBy } from '@shared/group-by';
import { describeIncident } from '@shared/logs';

/** A CI server follows a test by its names, so they stay the same from run to run. */
export interface TestCase {
  suite: string;
  name: string;
  result: FlowResult;
  flow?: { format: string; tags: string[]; properties?: Record<string, string> };
}

/** XML 1.0 cannot hold these, even as references. */
// oxlint-disable-next-line no-control-regex
const forbidden = /[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

/** A failure is the app's doing. An error kept the flow from being judged at all. */
function verdictOf({ result: { outcome, runId }, flow }: TestCase): 'failure' | 'error' | 'skipped' | null {
  const isMaestros = flow?.format === 'maestro';
  // Maestro leaves out of its report a flow that it did not begin.
  if (outcome === 'stopped') return isMaestros && runId === null ? 'skipped' : 'error';
  if (runId === null) return 'error';
  if (outcome === 'failed') return 'failure';
  // Nothing was proved, so it is no pass, unless its format asks only that it comes to its end.
  return outcome === 'unverified' && !isMaestros ? 'skipped' : null;
}

/** Local time with no zone, as Ant's schema and Maestro have it. */
function timestamp(at: number): string {
  return new Date(at - new Date(at).getTimezoneOffset() * 60_000).toISOString().slice(0, 19);
}

function totals(cases: TestCase[]): Record<string, unknown> {
  const count = (verdict: string): number => cases.filter((each) => verdictOf(each) === verdict).length;
  return {
    '@_tests': cases.length,
    '@_failures': count('failure'),
    '@_errors': count('error'),
    '@_skipped': count('skipped'),
    '@_time': (cases.reduce((sum, { result }) => sum + result.durationMs, 0) / 1000).toFixed(3),
  };
}

/** https://github.com/mobile-dev-inc/Maestro/blob/487407f/maestro-cli/src/main/java/maestro/cli/report/JUnitTestSuiteReporter.kt */
function maestroNames(test: TestCase): Record<string, unknown> {
  const { name, file, outcome, startedAt } = test.result;
  const { junitId = name, junitClassname = name } = test.flow?.properties ?? {};
  return {
    '@_id': junitId,
    '@_name': name,
    '@_classname': junitClassname,
    ...(file !== null && { '@_file': file.replaceAll('\\', '/') }),
    '@_timestamp': timestamp(startedAt),
    '@_status': outcome === 'stopped' ? 'STOPPED' : isBad(test.result) ? 'ERROR' : 'SUCCESS',
  };
}

function propertiesOf({ flow }: TestCase): Record<string, unknown> {
  const { junitId: _id, junitClassname: _class, ...own } = flow?.properties ?? {};
  const all = Object.entries({ ...own, ...(flow?.tags.length && { tags: flow.tags.join(', ') }) });
  const property = all.map(([name, value]) => ({ '@_name': name, '@_value': value }));
  return property.length > 0 ? { properties: { property } } : {};
}

function testCase(test: TestCase): Record<string, unknown> {
  const { suite, name, result } = test;
  const { file, serial, error, folder, incidents, logError } = result;
  const summary = result.outcome === 'unverified' ? `Done, unverified. ${result.summary}` : result.summary;
  const verdict = verdictOf(test);
  const problem = verdict !== 'skipped' && verdict;
  const crashes = incidents.flatMap((incident) => [describeIncident(incident), ...incident.stack]);
  return {
    '@_name': name,
    '@_classname': suite,
    ...(file !== null && { '@_file': file }),
    '@_time': (result.durationMs / 1000).toFixed(3),
    ...propertiesOf(test),
    ...(problem && {
      [problem]: {
        '@_message': summary,
        '@_type': error?.code ?? result.outcome,
        '#text': [summary, error?.cure].filter(Boolean).join('\n'),
      },
    }),
    ...(verdict === 'skipped' && { skipped: { '@_message': summary } }),
    // The elements of Maven Surefire, which Jenkins and others read.
    [problem ? 'rerunFailure' : 'flakyFailure']: result.earlier.map((attempt) => ({
      '@_message': attempt.summary,
      '@_type': attempt.error?.code ?? 'failed',
    })),
    'system-out': [summary, ...result.warnings, logError, `Device: ${serial}`, folder && `Run: ${folder}`]
      .filter(Boolean)
      .join('\n'),
    ...(crashes.length > 0 && { 'system-err': crashes.join('\n') }),
  };
}

/** With `maestroSuite`, tests are named as `maestro test` names them, in a suite of that name for each device. */
export function junitReport(cases: TestCase[], maestroSuite?: string): string {
  const groupOf = ({ suite, result }: TestCase): string => (maestroSuite ? result.serial : suite);
  const suites = [...groupBy(cases, groupOf)].map(([group, own]) => ({
    ...(maestroSuite ? { '@_name': maestroSuite, '@_device': group } : { '@_name': group }),
    ...totals(own),
    '@_timestamp': timestamp(Math.min(...own.map(({ result }) => result.startedAt))),
    testcase: own.map((each) => ({ ...testCase(each), ...(maestroSuite && maestroNames(each)) })),
  }));
  const builder = new XMLBuilder({ ignoreAttributes: false, format: true, suppressBooleanAttributes: false });
  const xml = builder.build({ testsuites: { '@_name': 'Tapscope', ...totals(cases), testsuite: suites } });
  return `<?xml version="1.0" encoding="UTF-8"?>\n${xml.replace(forbidden, '\ufffd')}`;
}
