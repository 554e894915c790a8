import { once } from 'node:events';
import { describeError } from '@shared/errors';
import { exitWhenFlushed, runCommandLine, type ConsoleRequest } from './program';

async function openConsole({ device, display, switches }: ConsoleRequest): Promise<number> {
  const { spawnElectron } = await import('../setup/electron-process');
  const { setUp } = await import('../setup/set-up');
  await setUp({ display: false, quiet: true });
  const child = spawnElectron(
    [
      ...(device === undefined ? [] : [`--device=${device}`]),
      ...(display === undefined ? [] : [`--display-id=${display}`]),
      ...switches,
    ],
    'inherit',
  );
  for (const signal of ['SIGINT', 'SIGTERM'] as const) process.on(signal, () => child.kill(signal));
  const [code] = (await once(child, 'exit')) as [number | null];
  return code ?? 1;
}

// A reader such as `head` may close the pipe early.
process.stdout.on('error', () => {});

const outcome = await runCommandLine(process.argv.slice(2));
await exitWhenFlushed(
  typeof outcome === 'number'
    ? outcome
    : await openConsole(outcome).catch((error: unknown) => {
        console.error(describeError(error));
        return 1;
      }),
);
