import { existsSync } from 'node:fs';
import { homedir, release as systemRelease } from 'node:os';
import { join } from 'node:path';
import { logged, recentFailures } from '@main/support/debug-log';
import { version } from '@main/support/installation';
import { chainChecks, type Check, noticed, runChecks } from '@main/device/doctor/checks';
import { selfTest } from '@main/device/doctor/self-test';
import { Transcript } from '@main/device/doctor/transcript';
import type { Phone } from '@main/device/phone';
import { u2JarPath, u2JarVersion } from '@main/device/tree/reader-files';
import { scrcpyServerPath, scrcpyVersion } from '@main/mirror/server-file';
import { queryLog } from '@shared/commands/logs';
import { type DoctorReport, formatFindings, formatWholeReport } from '@shared/doctor';
import type { CommandContext, Services } from '../command';
import { writeOutput } from '@main/support/write-output';

export const SELF_TEST = 'Self-test';

/** A file that set-up fetches. */
function fetched(name: string, path: () => string, found: string, missing: string): Check {
  return [name, () => (existsSync(path()) ? ['ok', found] : ['warning', missing])];
}

export async function examine(
  { phones, control, home }: Services,
  { selfTest: isSelfTest, out }: { selfTest: boolean; out?: string },
  context: CommandContext,
): Promise<DoctorReport> {
  const { server } = phones.directory;
  const found: { phone?: Phone } = {};
  const system = `${process.platform} ${systemRelease()} ${process.arch}`;
  const computer: Check[] = [
    ['Tapscope', () => ['ok', `${version}, Node ${process.versions.node}, ${system}`]],
    fetched(
      'scrcpy server',
      scrcpyServerPath,
      scrcpyVersion,
      'Set-up could not fetch it, so there is no video. Install again with a network.',
    ),
    fetched(
      'Tree reader',
      u2JarPath,
      `u2.jar ${u2JarVersion}`,
      'Set-up could not fetch u2.jar, so trees are slow. Run "tapscope setup" with a network.',
    ),
    [
      'adb server',
      async () => {
        await server.attach();
        return [
          'ok',
          server.running ? `running at ${server.address}` : 'none; USB and TCP are used directly',
        ];
      },
    ],
    [
      'Connection',
      async () => {
        const phone = await context.phone();
        const link = phones.directory.link(phone.serial);
        // A device can shake hands and then fail at its first request.
        await link.run(['true'], { signal: context.signal }).catch(logged('first request'));
        const { state, transport, problem } = link.info;
        if (state !== 'ready') return ['failed', `${problem?.message} ${problem?.cure}`];
        found.phone = phone;
        const route = transport === 'server' ? 'the adb server' : `direct ${transport?.toUpperCase()}`;
        return noticed(`${phone.serial} by ${route}`, [
          link.askedForKey && "it asks for this computer's key",
        ]);
      },
    ],
  ];
  const checks = await runChecks(computer, context);
  const { phone } = found;
  const transcript = new Transcript();
  if (phone && !isSelfTest) checks.push(...(await runChecks(chainChecks(phone, context.signal), context)));
  if (phone && isSelfTest) {
    const { actor, surface, progress } = context;
    const request = { serial: phone.serial, title: SELF_TEST, actor, surface, runId: null };
    const lease = control.acquire({ ...request, signal: context.signal });
    const { signal } = lease;
    const findInLog = async (text: string): Promise<string[]> =>
      (await context.call(queryLog, { seconds: 600, text }, { signal })).entries.map(
        ({ message }) => message,
      );
    phone.adb.onOutput = (words, output, ms) => transcript.add(words, output, ms);
    try {
      checks.push(...(await selfTest(phone, { signal, progress, findInLog, transcript })));
    } finally {
      phone.adb.onOutput = null;
      lease.release();
    }
  }
  const now = new Date().toISOString();
  const findings = formatFindings(`Tapscope ${isSelfTest ? 'self-test' : 'device check'}, ${now}`, checks);
  const failures = recentFailures(20);
  const text = failures.length > 0 ? [findings, '', 'Debug log', ...failures].join('\n') : findings;
  const report =
    phone && isSelfTest ? text.replaceAll(phone.serial, 'the phone').replaceAll(homedir(), '~') : text;
  const usual = isSelfTest ? join(home, 'reports', `self-test-${now.replaceAll(':', '-')}.txt`) : null;
  const file = out ? context.path(out) : usual;
  const raw = transcript.outputs;
  if (file) await writeOutput(file, formatWholeReport({ report, raw }));
  const passed = checks.every(({ status }) => status !== 'failed');
  return { version: 1, serial: phone?.serial ?? null, passed, checks, raw, report, file };
}
