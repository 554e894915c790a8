import { setTimeout as sleep } from 'node:timers/promises';
import { type Responder, type SeenRequest, startModelEndpoint } from '../../support/model-endpoint';
import type { Bounds } from '../../support/virtual-phone';
import sharp from 'sharp';
import { faster, type Figure, median, ms, now, timed } from '../figures';
import { withMidscene } from '../midscene';
import { type Rig, SCREEN } from '../rig';

const STEPS = 10;
const MODEL_MS = 2000;
const PROMPT = 'Switch Bluetooth and Airplane mode, five times each';
/** Rows of Settings, and how far down the screen each one is. */
const TARGETS = [
  { id: 'bluetooth', text: 'Bluetooth', y: 578 },
  { id: 'airplane_mode', text: 'Airplane mode', y: 762 },
];

/** Both tools are told the same box, in the pixels of the picture that they sent. */
async function target(request: SeenRequest, step: number) {
  const { text, y } = TARGETS[step % TARGETS.length]!;
  const { height } = await sharp(request.images.at(-1)).metadata();
  return {
    text,
    bbox: [200, y - 24, 380, y + 24].map((value) => Math.round((value * height) / SCREEN.height)),
  };
}

async function tapscopeReply(request: SeenRequest, step: number) {
  if (step === STEPS) return JSON.stringify({ action: 'finish', args: { success: true, message: 'Done' } });
  return JSON.stringify({
    thought: 'Next switch',
    action: 'tap',
    args: { target: await target(request, step) },
  });
}

async function midsceneReply(request: SeenRequest, step: number) {
  if (step === STEPS)
    return { whole: true, text: '<thought>Done</thought><complete success="true">Done</complete>' };
  const { text, bbox } = await target(request, step);
  const parameters = JSON.stringify({ locate: { prompt: text, bbox } });
  const action = `<action-type>Tap</action-type><action-param-json>${parameters}</action-param-json>`;
  return { whole: true, text: `<thought>Next switch</thought><log>Tap</log>${action}` };
}

/** Each page's row opens the next activity, which slides in. */
const PAGES = Array.from({ length: STEPS + 1 }, (_, page) => {
  const { id, text, y } = TARGETS[page % TARGETS.length]!;
  return {
    name: `page ${page}`,
    activity: `Page${page}Activity`,
    elements: [
      { text: `Page ${page}`, bounds: [40, 200, 1040, 320] as Bounds },
      { id, text, bounds: [40, y - 70, 1040, y + 70] as Bounds, onClick: { show: `page ${page + 1}` } },
    ],
  };
});

async function tenSteps(rig: Rig, opensScreens: boolean): Promise<Figure[]> {
  const { phone } = rig;
  const model = await startModelEndpoint();
  rig.own(() => model.close());

  /** Times without the model's own. Each run is checked by the clicks that the phone's app received. */
  const series = async (reply: Responder, once: () => Promise<number>) => {
    const [times, gaps] = [[] as number[], [] as number[]];
    for (let count = 0; count < (rig.quick ? 1 : 3); count++) {
      await (opensScreens ? phone.stage(PAGES) : phone.open('Settings'));
      await sleep(2000);
      let repliedAt: number | undefined;
      model.play(async (request, step) => {
        if (repliedAt) gaps.push(now() - repliedAt);
        const [answer] = await Promise.all([reply(request, step), sleep(MODEL_MS)]);
        repliedAt = now();
        return answer;
      });
      const before = (await phone.state()).clicks.length;
      times.push((await once()) - (STEPS + 1) * MODEL_MS);
      const clicked = (await phone.state()).clicks.slice(before).map(({ id }) => id);
      const expected = Array.from({ length: STEPS }, (_, step) => TARGETS[step % TARGETS.length]!.id);
      if (clicked.join() !== expected.join()) throw new Error(`The run clicked [${clicked.join()}].`);
    }
    console.error(`(a series took ${ms(median(times))} beside the model's time)`);
    return { times, gaps };
  };

  const window = await rig.console(model.env());
  // The prompt box does this while a prompt is typed. Midscene is also loaded and connected before its time starts.
  await window.call('agent.prepare', {}, phone.address);
  const { times, gaps } = await series(tapscopeReply, () =>
    timed(async () => {
      const result = await window.call('agent.run', { prompt: PROMPT }, phone.address);
      if (result.error) throw new Error(result.error.message);
    }),
  );
  await window.close();

  const midscene = (video: boolean) =>
    withMidscene(
      rig,
      { video, modelUrl: model.baseUrl },
      async (peer) => (await series(midsceneReply, () => peer.act(PROMPT))).times,
    );
  const [byScreencap, byVideo] = [await midscene(false), await midscene(true)];
  const work = opensScreens
    ? 'Ten steps where each opens a screen'
    : "Ten steps with a 2 s model: time that is not the model's";
  const beside =
    byVideo && byScreencap && median(byVideo) < median(byScreencap)
      ? faster(work, times, 'Midscene (video)', byVideo, 3)
      : faster(work, times, 'Midscene (screencap)', byScreencap, 3);
  if (!opensScreens) return [beside];
  const gap = median(gaps);
  const toNewScreen = "A model's tap to a new screen, from its reply to our next request";
  return [{ work: toNewScreen, ours: ms(gap), target: '900 ms', met: gap <= 900 }, beside];
}

export const run = (rig: Rig) => tenSteps(rig, false);
export const runScreens = (rig: Rig) => tenSteps(rig, true);
