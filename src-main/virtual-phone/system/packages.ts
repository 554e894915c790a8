import { unzipSync } from 'fflate';
import { APPS } from '../apps';

export interface Package {
  name: string;
  label: string;
  system: boolean;
}

export class InstallError extends Error {}

const START_ELEMENT = 0x0102;
const UTF8_FLAG = 0x100;

/** The `package` attribute of the first element of a compiled manifest. */
function readBinaryManifest(xml: Buffer): string | undefined {
  const pool = 8;
  const string = (index: number): string => {
    const at = pool + xml.readUInt32LE(pool + 20) + xml.readUInt32LE(pool + 28 + index * 4);
    return xml.readUInt32LE(pool + 16) & UTF8_FLAG
      ? xml.toString('utf8', at + 2, at + 2 + xml.readUInt8(at + 1))
      : xml.toString('utf16le', at + 2, at + 2 + xml.readUInt16LE(at) * 2);
  };
  let chunk = pool;
  while (xml.readUInt16LE(chunk) !== START_ELEMENT) chunk += Math.max(xml.readUInt32LE(chunk + 4), 8);
  for (let index = 0; index < xml.readUInt16LE(chunk + 28); index++) {
    const attribute = chunk + 36 + index * 20;
    if (string(xml.readUInt32LE(attribute + 4)) === 'package')
      return string(xml.readUInt32LE(attribute + 16));
  }
  return undefined;
}

/** Takes a compiled manifest or, so that tests can make an APK, one in plain text. */
function packageNameOf(apk: Buffer): string {
  try {
    const name = 'AndroidManifest.xml';
    const manifest = Buffer.from(unzipSync(apk, { filter: (file) => file.name === name })[name] ?? []);
    const found =
      manifest[0] === 3 ? readBinaryManifest(manifest) : /package="(.+?)"/.exec(String(manifest))?.[1];
    if (found) return found;
  } catch {
    // Not a zip, or a damaged manifest: the installer says the same of both.
  }
  throw new InstallError('INSTALL_PARSE_FAILED_NOT_APK: Failed to parse base.apk: Failed to load asset path');
}

export class Packages {
  /** The APKs written to each open install session. */
  readonly sessions = new Map<number, Buffer[]>();
  readonly #installed = new Map<string, Package>();

  reset(): void {
    this.sessions.clear();
    this.#installed.clear();
    for (const { package: name, label, system } of APPS) this.#installed.set(name, { name, label, system });
  }

  all(): Package[] {
    return [...this.#installed.values()];
  }

  names(): string[] {
    return [...this.#installed.keys()];
  }

  get(name: string): Package | undefined {
    return this.#installed.get(name);
  }

  install(apks: Buffer[]): void {
    const [name, ...others] = new Set(apks.map(packageNameOf));
    if (!name) throw new InstallError('INSTALL_FAILED_INVALID_APK: No packages staged');
    if (others.length > 0) {
      throw new InstallError(`INSTALL_FAILED_INVALID_APK: package ${others[0]} inconsistent with ${name}`);
    }
    this.#installed.set(
      name,
      this.get(name) ?? { name, label: name.split('.').at(-1) ?? name, system: false },
    );
  }

  uninstall(name: string): boolean {
    return this.get(name)?.system === false && this.#installed.delete(name);
  }
}
