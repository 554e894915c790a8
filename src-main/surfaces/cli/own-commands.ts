import { once } from 'node:events';
import type { Command } from 'commander';
import { TapscopeError } from '@shared/errors';
import { launchVirtualPhone } from '@main/setup/virtual-phone-process';
import type { Invocation } from './invocation';
import { addLogcatCommand } from './logcat-command';

type VirtualOptions = Record<'port' | 'profile' | 'pace', string> & { replay?: string[]; fault?: string[] };

async function runVirtualPhone(
  { replay, fault = [], ...named }: VirtualOptions,
  invocation: Invocation,
): Promise<void> {
  if (replay && replay.length !== 2) {
    throw new TapscopeError('usage', '--replay takes two files.', { cure: 'Give a picture, then its tree.' });
  }
  if (!process.versions.electron) await (await import('@main/setup/set-up')).setUpForWindow();
  const stopped = once(invocation.signal, 'abort');
  const phone = await launchVirtualPhone([
    ...Object.entries(named).flatMap(([name, value]) => [`--${name}`, value]),
    ...(replay ? ['--replay', ...replay] : []),
    ...fault.flatMap((name) => ['--fault', name]),
  ]);
  const { address } = phone;
  invocation.print(
    { address, port: phone.port },
    () => `A virtual phone is listening. Use --device ${address}, and Ctrl+C to end it.`,
  );
  const crashed = await Promise.race([stopped.then(() => false), phone.exited.then((code) => code !== 0)]);
  await phone.stop();
  if (crashed && !invocation.signal.aborted) {
    process.stderr.write('The virtual phone ended unexpectedly.\n');
    invocation.exitCode = 1;
  }
}

/** Commands that belong to this process, and so are not in the command table. */
export function addOwnCommands(program: Command, invocation: Invocation): void {
  addLogcatCommand(program, invocation);

  program
    .command('virtual')
    .description('Run a virtual phone')
    .option('--port <number>', 'The loopback port of its adbd; 0 takes any', '0')
    .option('--profile <name>', 'phone, short, tall, override, tablet or dual', 'phone')
    .option('--pace <name>', 'quick, or real: as slow and as restless as a phone', 'quick')
    .option('--replay <files...>', 'A captured picture and its tree, to serve as the screen')
    .option('--fault <names...>', 'Faults to switch on')
    .action((options: VirtualOptions) => runVirtualPhone(options, invocation));

  program
    .command('setup')
    .description('Fetch the Electron runtime and the scrcpy server, and check the system libraries')
    .option('--for-tests', 'Also install the programs that the tests use')
    .action(async ({ forTests = false }: { forTests?: boolean }) => {
      const { setUp } = await import('@main/setup/set-up');
      invocation.print(await setUp({ forTests }), () => 'Tapscope is ready.');
    });
}
