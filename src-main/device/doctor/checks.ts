import { Changes } from '@main/support/waiting';
import { monotonicNow } from '@shared/clock';
import type { Finding } from '@shared/doctor';
import { describeError } from '@shared/errors';
import { formatSize, sameSize, turnSize } from '@shared/geometry/sizes';
import type { Size } from '@shared/geometry/spaces';
import { hasUsableLabels } from '@shared/tree/nodes';
import { isInBarOrKeyboard } from '@shared/tree/windows';
import { qualityPresets } from '@shared/video';
import { extractPng, pngSize, sameShape, VIDEO_SHAPE_TOLERANCE } from '../capture/pixels';
import { parseWmSize } from '../displays/dumpsys-display';
import { printed, readDisplays, readWindowState } from '../displays/read-display';
import { ShellInput } from '../input/shell-input';
import { lockedError, lockOf } from '../lock';
import type { Phone } from '../phone';

export type Verdict = [status: Finding['status'], detail: string];
export type Check = [name: string, run: () => Verdict | Promise<Verdict>];

const VIDEO_MS = 20_000;
/** No app acts on it, yet it passes the same permission check as any input. */
const KEYCODE_UNKNOWN = 0;

/** A check that has passed, with whatever it met that Tapscope copes with. */
export function noticed(detail: string, habits: Array<string | false | undefined>): Verdict {
  const met = habits.filter(Boolean);
  return ['ok', met.length > 0 ? `${detail}. Noticed: ${met.join('; ')}` : detail];
}

/** A check that throws has failed, and the others still run. */
export async function runChecks(
  checks: Check[],
  { signal, progress }: { signal: AbortSignal; progress: (text: string) => void },
): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const [name, run] of checks) {
    progress(`Checking: ${name}`);
    const began = monotonicNow();
    const [status, detail] = await Promise.resolve()
      .then(run)
      .catch((error: unknown): Verdict => ['failed', describeError(error)]);
    signal.throwIfAborted();
    findings.push({ name, status, detail, durationMs: monotonicNow() - began });
  }
  return findings;
}

/** The size of the video once a keyframe has come, or why none does. */
export async function videoSize(phone: Phone, signal: AbortSignal): Promise<Size | string> {
  const news = new Changes();
  const seen: { size?: Size; keyframe?: boolean; reason?: string } = {};
  const stop = phone.video.watch(
    {
      packet(packet) {
        if (packet.type === 'config') seen.size = packet.size;
        else seen.keyframe ||= packet.keyframe;
        news.announce();
      },
      state(state) {
        if ('reason' in state) seen.reason = state.reason;
        news.announce();
      },
    },
    qualityPresets.light,
  );
  await news.until(() => !!(seen.keyframe || seen.reason), VIDEO_MS, signal).finally(stop);
  return seen.keyframe && seen.size ? seen.size : (seen.reason ?? 'No keyframe came.');
}

function compare(reported: Size | null | undefined, expected: Size, detail = ''): Verdict {
  if (!reported) return ['unknown', 'not reported by this device'];
  const text = `${formatSize(reported)}${detail}`;
  return sameSize(reported, expected)
    ? ['ok', text]
    : ['failed', `${text}, but ${formatSize(expected)} was expected`];
}

function geometryChecks(phone: Phone): Check[] {
  const { adb, displayId } = phone;
  return [
    [
      'Displays',
      async () => {
        const displays = (await readDisplays(adb)).filter((display) => !display.private);
        const listed = displays.map(
          ({ id, name, size, on }) => `${id} "${name}" ${formatSize(size)}${on ? '' : ' off'}`,
        );
        if (listed.length === 0) return ['unknown', 'not listed by this device; using display 0'];
        return [
          displays.find(({ id }) => id === displayId)?.on ? 'ok' : 'warning',
          `${listed.join(', ')}; using ${displayId}`,
        ];
      },
    ],
    [
      'Input space',
      async () => {
        const { input, rotation, density, panel, override } = await phone.geometry();
        const facts = `${formatSize(input)}, rotation ${rotation * 90}°, density ${density ?? 'unknown'}, panel ${formatSize(panel)}`;
        return ['ok', override ? `${facts}, override ${formatSize(override)}` : facts];
      },
    ],
    [
      'Size: wm',
      async () => {
        const { input, rotation } = await phone.geometry();
        const wm = parseWmSize(
          await printed(adb, 'wm', 'size', ...(displayId ? ['-d', String(displayId)] : [])),
        );
        return compare(wm?.override ?? wm?.panel, turnSize(input, rotation), ', before rotation');
      },
    ],
    [
      'Size: window manager',
      async () => {
        const { input, rotation } = await phone.geometry();
        const state = await readWindowState(adb, displayId);
        if ((state.rotation ?? rotation) === rotation)
          return compare(state.size, input, `, rotation ${rotation * 90}°`);
        return [
          'failed',
          `it says rotation ${(state.rotation ?? 0) * 90}°, the display manager ${rotation * 90}°`,
        ];
      },
    ],
    [
      'System areas',
      async () => {
        const { systemAreas } = await phone.geometry();
        if (!systemAreas) return ['unknown', 'not reported by this device'];
        return [
          'ok',
          systemAreas.map(({ kind, bounds }) => `${kind} [${bounds.join(',')}]`).join(', ') || 'none',
        ];
      },
    ],
    [
      'Size: screencap',
      async () => {
        if (displayId !== 0) return ['unknown', 'see Capture'];
        const { input } = await phone.geometry();
        const { bytes } = await adb.run(['screencap', '-p']);
        try {
          const png = extractPng(bytes);
          const size = pngSize(png);
          const hasText = Buffer.from(bytes).indexOf(png.subarray(0, 8)) > 0;
          if (sameSize(size, input))
            return noticed(formatSize(size), [hasText && 'it prints text before the picture']);
          return [
            'warning',
            `${formatSize(size)}: tools that tap at screenshot pixels will miss on this device`,
          ];
        } catch (error) {
          return ['warning', describeError(error)];
        }
      },
    ],
  ];
}

/** Reads the device and changes nothing on it. */
export function chainChecks(phone: Phone, signal: AbortSignal): Check[] {
  const { adb } = phone;
  return [
    [
      'Android',
      async () => {
        const names = ['product.manufacturer', 'product.model', 'build.version.release', 'build.version.sdk'];
        const results = await Promise.all(
          names.map((name) => adb.run(['getprop', `ro.${name}`], { signal })),
        );
        const [maker, model, release, sdk] = results.map(
          ({ stdout, exitCode }) => (!exitCode && !stdout.includes('getprop:') && stdout.trim()) || '?',
        );
        const shell = results[0]?.exitCode === null ? 'no shell_v2' : 'shell_v2';
        return [
          sdk === '?' ? 'unknown' : 'ok',
          `${maker} ${model}, Android ${release} (API ${sdk}), ${shell}`,
        ];
      },
    ],
    [
      'Lock screen',
      async () => {
        const lock = await lockOf(phone, signal);
        if (lock) throw lockedError(lock);
        return (await phone.foreground(signal))
          ? ['ok', 'unlocked']
          : ['unknown', 'not reported by this device'];
      },
    ],
    ...geometryChecks(phone),
    [
      'Capture',
      async () => {
        const began = monotonicNow();
        const { size, source, blank } = await phone.capture({ lossless: true, signal });
        const facts = `${formatSize(size)} from ${source} in ${monotonicNow() - began} ms`;
        return blank ? ['warning', `${facts}; blank: ${blank.cause}`] : ['ok', facts];
      },
    ],
    [
      'Video',
      async () => {
        const size = await videoSize(phone, signal);
        if (typeof size === 'string')
          return ['warning', `${size.replace(/\.$/, '')}. Falling back to screencap.`];
        const fits = sameShape(size, (await phone.geometry()).input, VIDEO_SHAPE_TOLERANCE);
        return fits
          ? ['ok', `H.264 at ${formatSize(size)}`]
          : ['failed', `${formatSize(size)} is not the display's shape`];
      },
    ],
    [
      'Tree',
      async () => {
        const tree = await phone.trees.read({ signal });
        if (tree.status !== 'ok')
          return [tree.status === 'failed' ? 'failed' : 'warning', `${tree.status}: ${tree.reason}`];
        const facts = `${tree.nodes.length} nodes from ${tree.source} in ${tree.durationMs} ms, root [${tree.nodes[0]?.bounds.join(',')}]`;
        if (!hasUsableLabels(tree)) return ['warning', `${facts}; no usable labels on this screen`];
        const roots = tree.nodes.filter((node) => node.parent === null && !isInBarOrKeyboard(tree, node));
        const bottom = Math.max(0, ...roots.map(({ bounds }) => bounds[3]));
        const short = (await phone.geometry()).input.height - bottom;
        return noticed(facts, [short > 0 && `the tree ends ${short} px above the bottom of the screen`]);
      },
    ],
    [
      'Foreground app',
      async () => {
        const app = await phone.foreground(signal);
        return app ? ['ok', app.package] : ['unknown', 'not reported by this device'];
      },
    ],
    [
      'Input permission',
      async () => {
        await new ShellInput(adb, phone.displayId).key(KEYCODE_UNKNOWN, 0, signal);
        return ['ok', 'the phone accepted a key that does nothing'];
      },
    ],
  ];
}
