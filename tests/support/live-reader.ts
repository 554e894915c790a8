import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { version } from '../../src-main/support/installation';
import { PROPERTIES } from '../../src-main/virtual-phone/system/properties';

/** A data folder as it is after the first use, when the live reader has been compared with a dump. */
export function afterFirstUse(home: string) {
  const file = join(home, 'live-reader.json');
  const record = {
    build: PROPERTIES['ro.build.fingerprint'],
    tapscope: version,
    outcome: 'agreed',
    reason: null,
    until: 0,
  };
  mkdirSync(home, { recursive: true });
  if (!existsSync(file)) writeFileSync(file, JSON.stringify({ version: 1, builds: [record] }));
  return home;
}
