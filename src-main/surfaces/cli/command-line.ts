import { CommanderError } from 'commander';
import { isChromiumSwitch } from '@main/setup/chromium';
import { TapscopeError } from '@shared/errors';
import { Invocation } from './invocation';
import { createProgram, withGlobalOptions } from './program';
import { loadSpecs, type CommandIndex } from './specs';

/** Filled in by the build: see `indexCommands`. */
declare const COMMAND_INDEX: CommandIndex;

export interface ConsoleRequest {
  device: string | undefined;
  display: number | undefined;
  /** Switches meant for Chromium. */
  switches: string[];
}

/** Runs a command and gives its exit code. With no command, gives what the console should open. */
export async function runCommandLine(argv: string[]): Promise<number | ConsoleRequest> {
  const end = argv.includes('--') ? argv.indexOf('--') : argv.length;
  const isSwitch = (word: string, index: number): boolean => index < end && isChromiumSwitch(word);
  // GTK takes --display for the X display, so the window's process is given --display-id.
  const words = argv
    .filter((word, index) => !isSwitch(word, index))
    .map((word, index) => (index < end ? word.replace(/^--display-id=/, '--display=') : word))
    // Maestro's other name for it, before `test` or after.
    .map((word, index) => (index < end ? word.replace(/^--udid(?==|$)/, '--device') : word));
  const invocation = new Invocation(words);
  try {
    const probe = withGlobalOptions();
    const { operands, unknown } = probe.parseOptions(words);
    if (operands.length === 0 && unknown.length === 0) {
      invocation.options = probe.opts();
      if (invocation.options.json) {
        throw new TapscopeError('usage', 'Wrong call: --json needs a command.', {
          cure: 'Give one from `tapscope --help`, or leave out --json to open the console.',
        });
      }
      return {
        device: invocation.device,
        display: invocation.options.display,
        switches: argv.filter(isSwitch),
      };
    }
    // Help, and the hint for a misspelt command, need all of them.
    const [word, files] = Object.entries(COMMAND_INDEX).find(([first]) => first === operands[0]) ?? [];
    const program = await createProgram(invocation, await loadSpecs(files), word);
    await program.parseAsync(words, { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) invocation.fail(error);
    else if (error.exitCode !== 0) invocation.fail(wrongCall(error));
  }
  return invocation.exitCode;
}

function wrongCall({ code, message }: CommanderError): TapscopeError {
  const cause = code === 'commander.help' ? 'a command is missing' : message.replace(/^error: /, '');
  return new TapscopeError('usage', `Wrong call: ${cause.replaceAll('\n', ' ').replace(/\.$/, '')}.`, {
    cure: 'Add --help to see how it is called.',
  });
}

/** Sockets of a phone that never answered must not keep the process alive, nor may output be cut short. */
export async function exitWhenFlushed(code: number): Promise<never> {
  await Promise.all(
    [process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write('', done))),
  );
  process.exit(code);
}
