import Module, { createRequire } from 'node:module';
import type sharp from 'sharp';

let loading: Promise<typeof sharp> | undefined;

/**
 * Inside Electron on Linux, sharp's native build clashes with the system's GLib (sharp issues 4522 and
 * 4525). sharp takes its WebAssembly build only when the native one does not load, so make that so.
 */
function refuseNativeBuild(): void {
  const require = createRequire(createRequire(import.meta.url).resolve('sharp'));
  let path: string;
  try {
    path = require.resolve(`@img/sharp-linux-${process.arch}/sharp.node`);
  } catch {
    return;
  }
  const empty = new Module(path);
  Object.assign(empty, { loaded: true, exports: undefined });
  require.cache[path] = empty;
}

export function loadSharp(): Promise<typeof sharp> {
  if (!loading && process.versions.electron && process.platform === 'linux') refuseNativeBuild();
  loading ??= import('sharp').then((module) => module.default);
  return loading;
}

/** Loading sharp and starting its threads stalls the process. Under a finger, that turns a tap into a long press. */
export async function warmSharp(): Promise<void> {
  await (
    await loadSharp()
  )({ create: { width: 8, height: 8, channels: 3, background: 'black' } })
    .jpeg()
    .toBuffer();
}
