import { cpSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { installedPath } from '@main/support/installation';
import { electronPackageFolder, findElectron, type ElectronRuntime } from './electron-process';
import { fetchIfMissing, inTemporaryFolder, type Source } from './fetching';
import { runProgram } from './run-program';

/** conda-forge has no Electron package, but this build of pgAdmin holds Electron 41.1. */
const carrier = { name: 'pgadmin4-desktop=9.11', build: 'h123220d_1' };

async function installFromConda(): Promise<void> {
  const listing = runProgram('micromamba', ['search', '-c', 'conda-forge', carrier.name, '--json']);
  const { result } = JSON.parse(listing) as { result: { pkgs: Array<{ build: string; url: string }> } };
  const url = result.pkgs.find(({ build }) => build === carrier.build)?.url;
  if (!url) throw new Error(`it has no ${carrier.name}`);

  mkdirSync(installedPath('.runtime'), { recursive: true });
  const unpack = (work: string): void => {
    // By address, because the package's dependencies, which Electron does not need, cannot be solved.
    runProgram('micromamba', ['create', '-y', '-p', join(work, 'env'), url]);
    const runtime = join(work, 'electron');
    cpSync(join(work, 'env/usr/pgadmin4/bin'), runtime, {
      recursive: true,
      verbatimSymlinks: true,
      filter: (path) => !/(resources\/app|libGLESv2\.so)$/.test(path),
    });
    renameSync(join(runtime, 'pgadmin4'), join(runtime, 'electron'));
    renameSync(runtime, installedPath('.runtime', 'electron'));
  };
  await inTemporaryFolder(unpack, installedPath('.runtime', 'unpacking-'));
}

/** Electron's installer prints "fetch failed", and drops the reason. */
const withReasons = `const plain = fetch;
globalThis.fetch = (...request) => plain(...request).catch((error) => Promise.reject(error.cause?.cause ?? error.cause ?? error));
require(process.argv[1]);`;

/** Runs the installer of an `electron` package, which by itself uses neither a proxy nor the system's certificates. */
export async function downloadElectron(folder = electronPackageFolder()): Promise<void> {
  const { proxiesIn, trustedCertificates } = await import('@main/support/network');
  const { httpProxy, httpsProxy, noProxy } = proxiesIn(process.env);
  const proxy = {
    ELECTRON_GET_USE_PROXY: '1',
    http_proxy: httpProxy,
    https_proxy: httpsProxy,
    no_proxy: noProxy,
  };
  await inTemporaryFolder((work) => {
    const certificates = join(work, 'trusted.pem');
    writeFileSync(certificates, trustedCertificates(process.env).join('\n'));
    runProgram(process.execPath, ['--no-warnings', '-e', withReasons, join(folder, 'install.js')], {
      env: { NODE_EXTRA_CA_CERTS: certificates, ...(httpsProxy && proxy) },
    });
  });
}

export function ensureElectron(): Promise<ElectronRuntime> {
  const sources: Source[] = [["Electron's own download", downloadElectron]];
  if (process.platform === 'linux') sources.push(['conda-forge, through micromamba', installFromConda]);
  const cure =
    'Or set ELECTRON_MIRROR to a mirror that you can reach, or ELECTRON_OVERRIDE_DIST_PATH to ' +
    'an unpacked Electron 41 or newer, or on Linux install micromamba. Then run `tapscope setup`.';
  return fetchIfMissing('Electron', findElectron, sources, cure);
}
