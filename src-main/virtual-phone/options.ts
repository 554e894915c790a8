import { choose } from './choice';
import { type Fault, FAULTS } from './faults';
import { type PaceName, PACES } from './pace';
import { type Profile, PROFILES } from './profiles';
import { loadReplay, type Replay } from './system/replay';

export interface Options {
  port: number;
  profile: Profile;
  pace: PaceName;
  faults: Fault[];
  replay: Replay | null;
  exitWithStdin: boolean;
  /** Opens the control port, which tells any local process all that was typed. */
  forTests: boolean;
}

/** Other words on the command line belong to Electron or to the program that loaded the phone. */
export function readOptions(argv: string[]): Options {
  const valuesOf = (flag: string, count: number, what: string): string[][] =>
    argv.flatMap((word, index) => {
      if (word.startsWith(`${flag}=`) && count === 1) return [[word.slice(flag.length + 1)]];
      if (word !== flag) return [];
      const values = argv.slice(index + 1, index + 1 + count).filter((value) => !value.startsWith('--'));
      if (values.length < count) throw new Error(`${flag} needs ${what}.`);
      return [values];
    });
  const last = (flag: string, what: string): string | undefined => valuesOf(flag, 1, what).at(-1)?.[0];

  const port = last('--port', 'a port number') ?? '0';
  if (!/^\d+$/.test(port) || Number(port) > 65535) {
    throw new Error(`"${port}" is not a port. Give a number up to 65535, or 0 for any free port.`);
  }
  const profile = choose('profile', last('--profile', 'a profile name') ?? 'phone', PROFILES);
  const pace = choose('pace', last('--pace', 'quick or real') ?? 'quick', PACES);
  const faults = valuesOf('--fault', 1, 'a fault name').map(([name = '']) => choose('fault', name, FAULTS));
  const [picture, tree] =
    valuesOf('--replay', 2, 'a picture and a tree: --replay screen.png dump.xml').at(-1) ?? [];
  return {
    port: Number(port),
    profile,
    pace,
    faults,
    replay: picture !== undefined && tree !== undefined ? loadReplay(picture, tree) : null,
    exitWithStdin: argv.includes('--exit-with-stdin'),
    forTests: argv.includes('--for-tests'),
  };
}
