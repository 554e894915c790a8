import { boundsStage, sentStage } from '@shared/geometry/foreign';
import type { Pair } from '@shared/geometry/offset/mapping';
import type { Bounds, Size } from '@shared/geometry/spaces';
import type { NamedElement } from '@shared/taps/model';
import { escapeRegExp } from '@shared/tree/patterns';
import { sizeOf, stroke, type Findings, type Found, type LineReader } from './touch';

export const maestroLogSign =
  /Tapping at \(-?\d+, -?\d+\)|Got device info: DeviceInfo\(|\] maestro\.[\w.$]+: /;

const day = 86_400_000;
/** A label may hold commas and equals signs, so only the names of Maestro's Android driver end a value. */
const attributeStart =
  /, (?=(?:text|accessibilityText|hintText|class|resource-id|clickable|bounds|enabled|focused|checked|scrollable|selected|error|important-for-accessibility|ignoreBoundsFiltering)=)/;
const stamped = /^(?:\d{4}-\d\d-\d\d[ T])?\d\d:\d\d:\d\d\.\d{3} /;

/** From Kotlin's `UiElement(treeNode=TreeNode(attributes={text=…, bounds=[…]}, …`, whose values are not quoted. */
function readElement(text: string): NamedElement {
  const [own = ''] = text.slice(text.indexOf('attributes={') + 12).split('}, children=[');
  const attributes = new Map(
    own
      .split(attributeStart)
      .map((pair) => [pair.slice(0, pair.indexOf('=')), pair.slice(pair.indexOf('=') + 1)]),
  );
  const attribute = (name: string): string => attributes.get(name) ?? '';
  const label = attribute('text') || attribute('accessibilityText') || attribute('hintText');
  const id = attribute('resource-id');
  const bounds = /^\[(-?\d+),(-?\d+)\]\[(-?\d+),(-?\d+)\]/.exec(attribute('bounds'))?.slice(1).map(Number);
  const literal = JSON.stringify(escapeRegExp(label || id));
  return {
    name: label || id || attribute('class') || 'an element',
    locator: label || id ? `tapOn: { ${label ? 'text' : 'id'}: ${literal} }` : null,
    bounds: (bounds as Bounds | undefined) ?? null,
    enabled: attribute('enabled') !== 'false',
  };
}

/** The log's times have no date, so they are taken to lie in the day before `writtenAt`, in this computer's zone. */
function timeOf(text: string, writtenAt: number): number | null {
  const match = /^(?:(\d{4}-\d\d-\d\d)[ T])?(\d\d):(\d\d):(\d\d)\.(\d{3})/.exec(text);
  if (!match) return null;
  const [hours = 0, minutes, seconds, milliseconds] = match.slice(2).map(Number);
  const at = new Date(match[1] ? `${match[1]}T00:00` : writtenAt).setHours(
    hours,
    minutes,
    seconds,
    milliseconds,
  );
  return !match[1] && at > writtenAt + 60_000 ? at - day : at;
}

/** https://github.com/mobile-dev-inc/Maestro/blob/main/maestro-client/src/main/java/maestro/Maestro.kt */
export function readMaestroLog(findings: Findings, writtenAt: () => number): LineReader {
  let screen: Size | null = null;
  /** The lines that describe the element. A label's line breaks are logged as they are. */
  let described: string[] = [];
  let isDescribing = false;
  let long = false;
  /** Where Maestro's first try went, which it announces again if it falls back to comparing screenshots. */
  let tried: string | null = null;
  return {
    read(text, line) {
      if (/^[^"{]*Tapping on element:/.test(text)) [described, isDescribing] = [[], true];
      else if (stamped.test(text) || described.at(-1)?.includes('}, children=[')) isDescribing = false;
      if (isDescribing) return void described.push(text);
      if (/^[^"]*Got device info/.test(text))
        screen = sizeOf(/widthPixels=(\d+), heightPixels=(\d+)/.exec(text));
      if (text.trimEnd().endsWith(' RUNNING'))
        [described, tried, long] = [[], null, /\bLong press on /.test(text)];
      const tell = (found: Omit<Found, 'tool'>): void =>
        findings.touch({ tool: 'maestro', line, screen, at: timeOf(text, writtenAt()), ...found });
      const swipe = /^[^"]*?Swipe from \((\d+), ?(\d+)\) to \((\d+), ?(\d+)\) in (\d+) ms RUNNING/
        .exec(text)
        ?.slice(1)
        .map(Number);
      if (swipe) {
        const path = [swipe.slice(0, 2), swipe.slice(2, 4)] as Pair[];
        tell(stroke(path, swipe[4] ?? null));
      } else if (/^[^"]*?: (?:Swiping [A-Z]+ |Scrolling vertically)/.test(text)) {
        tell({ kind: 'swipe' });
      }

      const [, first, x, y] = /^[^"]*?\b(?:(Try t)|T)apping at \((-?\d+), (-?\d+)\)/.exec(text) ?? [];
      if (x === undefined || y === undefined) return;
      const repeated = !first && tried === `${x},${y}`;
      tried = first ? `${x},${y}` : null;
      if (repeated) return;
      const point: Pair = [Number(x), Number(y)];
      const element = described.length > 0 ? readElement(described.join('\n')) : null;
      const stages = element?.bounds
        ? [
            boundsStage(element.bounds, screen, 'where Maestro first found it'),
            sentStage(point, screen, 'its middle, after Maestro read it again'),
          ]
        : [sentStage(point, screen, 'as the log gives it')];
      tell({ kind: long ? 'long-press' : 'tap', point, element, stages });
      described = [];
    },
  };
}
