/** From a touch to the doctor's answer, with a click only where the record does not name the element. */
import { readTreeOfPicture } from '@shared/commands/taps';
import { hits } from '@shared/geometry/offset/doctor';
import { sameSize } from '@shared/geometry/sizes';
import type { Touch } from '@shared/taps/model';
import type { UiNode, UiTree } from '@shared/tree/model';
import { searchTree } from '@shared/tree/search';
import { call } from '../bridge';
import {
  acceptsMarksOn,
  addPair,
  clearDoctor,
  explain,
  missOf,
  startMarking,
  useDoctor,
  type TapContext,
} from '../coordinates/doctor/store';
import { wasMoving } from '../rewind/store';
import { useStage } from '../stage/store';
import { showScene } from './scenes';
import { setBusy, setExplained, useTaps, type Scene } from './store';

/** Whether the record itself shows that the tap went outside its element. */
export function missedItsElement({ point, element, kind }: Touch): boolean {
  return (
    kind !== 'swipe' &&
    Boolean(point && element?.bounds && !hits({ intended: element.bounds, actual: point }))
  );
}

/** Asks the phone only when it shows the very picture that is on the stage. */
async function withTree(scene: Scene): Promise<Scene> {
  const { observation } = scene;
  const { liveGeometry } = useStage.getState();
  if (
    observation.tree ||
    !observation.picture ||
    !liveGeometry ||
    !sameSize(liveGeometry.input, observation.geometry.input)
  )
    return scene;
  const tree = await call(readTreeOfPicture, { picture: new Uint8Array(observation.picture.bytes) });
  return tree && tree.nodes.length > 0 ? { ...scene, observation: { ...observation, tree } } : scene;
}

/** Only one match names an element: the record does not say which of several the test took. */
function namedNode({ element }: Touch, tree: UiTree | null): UiNode | null {
  if (!tree || !element?.locator) return null;
  try {
    const [node, another] = searchTree(tree, element.locator);
    return another ? null : (node ?? null);
  } catch {
    return null;
  }
}

/** `ask` is for a tap that hit what the record names, when another element was meant. */
export async function itMissed(chosen: Scene, ask = false): Promise<void> {
  setBusy(true);
  const settled = !ask && chosen.caveat !== null && missedItsElement(chosen.touch);
  const scene = await (settled ? Promise.resolve(chosen) : withTree(chosen)).finally(() => setBusy(false));
  const { record, trees, touches, scene: current } = useTaps.getState();
  if (current !== chosen) return;
  const { touch, observation, caveat } = scene;
  const { tool, point, element, line, source, at } = touch;
  const { geometry } = observation;
  const context: TapContext = {
    tool,
    place: line === null ? undefined : `line ${line} of ${source.split(' and ')[0]}`,
    fromRecord: record !== null && geometry !== useStage.getState().liveGeometry,
    otherMoment: caveat !== null,
    earlier: record ? [] : trees.filter(({ capturedAt }) => at !== null && capturedAt < at).slice(0, 3),
    moving: record || at === null ? null : await wasMoving(at),
  };
  showScene(scene);
  const earlierTool = useDoctor.getState().subject?.tool;
  if (!acceptsMarksOn(geometry) || earlierTool !== tool) clearDoctor();
  setExplained(touch.id);

  const meant = ask
    ? null
    : ((caveat === null || !element?.bounds ? namedNode(touch, observation.tree) : null) ?? element?.bounds);
  const named = { ...context, recorded: element };
  if (meant && missOf(meant, point, named, geometry)) return explain(meant, point, named, geometry);
  if (!meant || !point || hits({ intended: 'index' in meant ? meant.bounds : meant, actual: point })) {
    return startMarking({ actual: point, context });
  }
  // The tool's other misses of known bounds narrow the cause at no cost in clicks.
  for (const other of (record?.touches ?? touches).filter(missedItsElement).slice(-200)) {
    const alike = other.tool === tool && sameSize(other.screen ?? geometry.input, geometry.input);
    if (alike && other.element?.bounds && other.id !== touch.id)
      addPair({ intended: other.element.bounds, actual: other.point }, geometry);
  }
  explain(meant, point, named, geometry);
}
