import { join } from 'node:path';
import { SettingsFile } from '@main/commands/settings/settings-file';
import type { Phone } from '@main/device/phone';
import { Phones, type PhonesOptions } from '@main/device/phones';
import { Bus } from '@shared/topics';
import { qualityPresets, type VideoPacket, type VideoQuality, type VideoState } from '@shared/video';
import { temporaryFolder } from './environment';

/** The device layer alone, away from the developer's adb server, USB phones and keys. */
export function openPhones({ env, home = temporaryFolder(), ...rest }: Partial<PhonesOptions> = {}) {
  const bus = new Bus();
  const settings = new SettingsFile(home, bus);
  const isolated = {
    HOME: home,
    ADB_SERVER_SOCKET: `localfilesystem:${join(home, 'none')}`,
    TAPSCOPE_USB: '0',
  };
  const phones = new Phones({ home, bus, settings, env: { ...isolated, ...env }, ...rest });
  return { phones, bus, settings, home };
}

export function watchVideo(phone: Phone, quality: VideoQuality = { ...qualityPresets.light, maxSize: 400 }) {
  const packets: VideoPacket[] = [];
  const states: VideoState[] = [];
  const stop = phone.video.watch(
    { packet: (it) => packets.push(it), state: (it) => states.push(it) },
    quality,
  );
  return {
    packets,
    states,
    stop,
    sizes: () => packets.flatMap((packet) => (packet.type === 'config' ? [packet.size] : [])),
    keyframes: () => packets.filter((packet) => packet.type === 'frame' && packet.keyframe).length,
  };
}

export const NOTHING_LEFT = {
  connections: 0,
  processes: [],
  sockets: [],
  reverses: [],
  files: [],
  pointersDown: [],
};
