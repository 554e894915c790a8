import { type Fault, FAULTS, isFault } from './faults';
import { isPace, type PaceName, PACES } from './pace';
import { isProfile, type Profile, PROFILES } from './profiles';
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

  const port = valuesOf('--port', 1, 'a port number').at(-1)?.[0] ?? '0';
  if (!/^\d+$/.test(port) || Number(port) > 65535) {
    throw new Error(`"${port}" is not a port. Give a number up to 65535, or 0 for any free port.`);
  }
  const profile = valuesOf('--profile', 1, 'a profile name').at(-1)?.[0] ?? 'phone';
  if (!isProfile(profile)) {
    throw new Error(`There is no profile "${profile}". Choose from ${Object.keys(PROFILES).join(', ')}.`);
  }
  const pace = valuesOf('--pace', 1, PACES.join(' or ')).at(-1)?.[0] ?? 'quick';
  if (!isPace(pace)) throw new Error(`There is no pace "${pace}". Choose from ${PACES.join(', ')}.`);
  const faults = valuesOf('--fault', 1, 'a fault name').map(([name = '']) => {
    if (isFault(name)) return name;
    throw new Error(`There is no fault "${name}". Choose from ${Object.keys(FAULTS).join(', ')}.`);
  });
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
