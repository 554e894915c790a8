import { Command } from 'commander';
import { dataFolder } from '@main/host/home';
import { callStandalone, standaloneCommands } from '@main/host/standalone';
import { version } from '@main/support/installation';
import type { CommandSpec } from '@shared/commands/spec';
import { deriveArguments, parseNumber } from './derive';
import type { Invocation } from './invocation';
import { wordsOf } from './specs';

function commandAt(program: Command, words: string[]): Command {
  return words.reduce(
    (parent, word) => parent.commands.find((child) => child.name() === word) ?? parent.command(word),
    program,
  );
}

function addTableCommand(program: Command, spec: CommandSpec, invocation: Invocation): void {
  const command = commandAt(program, wordsOf(spec)).description(spec.description);
  const readArguments = deriveArguments(command, spec);
  command.action(async () => {
    const devices = 'devices' in spec.args.shape ? invocation.options.device : undefined;
    const args = { ...readArguments(), ...(devices && { devices }) };
    const caller = invocation.caller(devices ? devices[0] : invocation.device);
    const present = async (result: unknown): Promise<void> => {
      await invocation.printResult(result, spec.cli?.text?.bind(spec.cli, result));
      if (spec.cli?.failed?.(result)) invocation.exitCode = 1;
    };
    const standalone = standaloneCommands.get(spec.name);
    if (standalone) return present(await callStandalone(dataFolder(), standalone, args, caller));
    const { withGateway } = await import('./with-gateway');
    await withGateway({ longLived: spec.cli?.lasting }, (gateway) =>
      gateway.callByName(spec.name, args, caller).then(present),
    );
  });
}

export function withGlobalOptions(): Command {
  return (
    new Command('tapscope')
      .description('An operator console for Android. With no command it opens the window.')
      .version(version)
      .option(
        '--device <serial>',
        'A serial, or host:port',
        (device: string, devices: string[] | undefined) => [...(devices ?? []), device],
      )
      .option('--display <id>', 'The display to work on', parseNumber)
      .option('--tree-source <name>', 'Where trees come from: live, dump, uiautomator2 or layout')
      // As a variable it reaches a host, a console and a server alike.
      .on('option:tree-source', (name: string) => (process.env.TAPSCOPE_TREE_SOURCE = name))
      .option('--yes', 'Approve guarded actions')
      .option('--json', 'Print one JSON value, on failure too')
      .configureHelp({ sortSubcommands: true, showGlobalOptions: true })
      .configureOutput({ outputError: () => {} })
      .exitOverride()
  );
}

/** With `only`, it has just the commands that begin with that word. */
export async function createProgram(
  invocation: Invocation,
  specs: CommandSpec[],
  only?: string,
): Promise<Command> {
  const program = withGlobalOptions();
  program.hook('preAction', () => void (invocation.options = program.opts()));
  for (const spec of specs) {
    if (only === undefined || wordsOf(spec)[0] === only) addTableCommand(program, spec, invocation);
  }
  if (only === undefined) {
    (await import('./own-commands')).addOwnCommands(program, invocation);
    (await import('./server-commands')).addServerCommands(program, invocation);
  }
  for (const group of program.commands.filter((command) => !command.description())) {
    group.description(group.commands.map((command) => command.name()).join(', '));
  }
  return program;
}
