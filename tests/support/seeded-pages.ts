/** Seeded web pages with one magenta target, and the judging of a box by pixels. Nothing here uses the product's geometry. */
import sharp from 'sharp';
import { seededRandom } from './missed-taps';

type Box = [number, number, number, number];

/** Each document passes on the request to show the target, and tells the outermost what is touched and clicked. */
const script = (scrolling: object) => `<script>
  const seen = [];
  let target = document.getElementById('target');
  const host = document.getElementById('host');
  if (host) host.attachShadow({ mode: host.dataset.mode }).append(target);
  for (const type of ['pointerdown', 'click']) {
    target?.addEventListener(type, (event) => { event.stopPropagation(); top.postMessage(type + ' target', '*'); });
    addEventListener(type, ({ target }) => top.postMessage(type + ' ' + target.tagName, '*'));
  }
  target?.addEventListener('click', () => Object.assign(target, { textContent: 'Tapped' }).style.setProperty('outline', '20px solid blue'));
  onmessage = ({ data }) => {
    if (data !== 'show') return seen.push(data);
    if (!target) return frames[0].postMessage('show', '*');
    target.scrollIntoView(${JSON.stringify(scrolling)});
    top.postMessage('shown', '*');
  };
  const heard = async (what) => { while (!seen.some((each) => each.startsWith(what))) await new Promise((go) => setTimeout(go, 10)); };
  const drawn = async () => { for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame); };
</script>`;

export const SHOW_TARGET = `(async () => { await drawn(); postMessage('show', '*'); await heard('shown'); await drawn(); })()`;
export const TOUCHES_SEEN = `Promise.race([heard('click'), new Promise((go) => setTimeout(go, 10000))]).then(() => seen.filter((each) => each.includes(' ')))`;
export const HIT = ['pointerdown target', 'click target'];

export function seededPage(seed: number) {
  const { between, pick, next } = seededRandom(seed);
  const density = pick([420, 420, 440, 450, 480, 320, 560]);
  const left = pick([0, 0, between(1, 150)]);
  const view: Box = [left, between(90, 600), 1080 - pick([0, between(1, 100)]), between(1900, 2200)];
  const viewport = pick([
    'width=device-width, initial-scale=1',
    'width=device-width, initial-scale=1',
    'width=device-width',
    'width=640',
    null,
  ]);
  const zoom = pick([null, null, 1.25 + next()]);
  const depth = pick([0, 0, 1, 1, 2]);
  const rtl = next() < 0.3;
  const transform = () =>
    pick([
      `scale(${(0.6 + next() * 0.6).toFixed(2)})`,
      `rotate(${between(-50, 50)}deg)`,
      `translate(${between(-20, 20)}.5px, ${between(-20, 20)}px)`,
      `rotate(${between(5, 30)}deg) scale(0.8)`,
    ]);
  // Level 0 is the target itself, and 1 and 2 are its frames.
  const transforms = [0, 1, 2].map((level) => (level <= depth && next() < 0.3 ? transform() : 'none'));
  const isTurned = transforms.some((each) => each.includes('rotate'));
  const shadow = pick([null, null, null, 'open', 'closed']);
  const isCut = !isTurned && next() < 0.2;
  const label = rtl ? `הדף ${seed}` : `Target ${seed}`;
  const scrolling = { block: isCut ? 'start' : 'center', inline: 'center' };
  const hosts = Array.from({ length: depth }, () =>
    pick(['shop.example', 'cdn.shop.example', 'pay.example']),
  );
  const address = (level: number) =>
    `http://${level === depth ? 'shop.example' : hosts[level]}/${seed}/${level}`;
  const length = (lowest: number, highest: number) =>
    `${between(lowest, highest)}${pick(['', '.3', '.5'])}px`;

  const pages: Record<string, string> = {};
  const isWide = next() < 0.3;
  const hasScroller = next() < 0.25;
  // Each scroller on the way cuts this much off again.
  const cut = depth > 0 || hasScroller ? 2 : 5;
  for (let level = 0; level <= depth; level++) {
    const isTop = level === depth;
    const place = `margin: 40px; margin-inline-start: ${isTop && isWide ? length(300, 700) : length(40, 70)}; transform: ${transforms[level]}`;
    const target = `<div id="target" role="button" style="width: ${length(30, 60)}; height: ${length(20, 36)}; ${place};
      scroll-margin-top: ${isCut ? -cut : 0}px; overflow: hidden; font-size: 4px; color: #f0f; background: #f0f">${label}</div>`;
    const frame = `<iframe src="${address(level - 1)}" style="display: block; width: ${60 + level * 100}px; height: ${60 + level * 110}px;
      border: ${between(0, 9)}px solid #345; padding: ${between(0, 9)}px; ${place}"></iframe>`;
    let content =
      level > 0 ? frame : shadow ? `<div id="host" data-mode="${shadow}">${target}</div>` : target;
    const filler = (most: number) =>
      `<p style="height: ${length(0, most)}; margin: 0; overflow: hidden">${rtl ? 'שלום עולם' : 'Some words'} <a href="#">Other</a></p>`;
    if (isTop && hasScroller)
      content = `<div style="height: 460px; overflow: auto; border: 3px solid #999">${filler(900)}${content}${filler(900)}</div>`;
    const tag = isTop && viewport ? `<meta name="viewport" content="${viewport}">` : '';
    const header =
      isTop && !isCut && !zoom
        ? '<header style="position: fixed; inset: 0 0 auto; height: 20px; background: #234"></header>'
        : '';
    // A scrollbar that lies over the target would hide its edge from the judge.
    pages[address(level)] = `<!doctype html><html dir="${rtl ? 'rtl' : 'ltr'}"><meta charset="utf-8">${tag}
      <body style="background: white; scrollbar-color: transparent transparent">${header}${filler(isTop ? 3000 : 300)}${content}<div style="width: ${isTop && isWide ? 900 : 10}px; height: ${isTop ? 1500 : 200}px"></div>${script(scrolling)}`;
  }
  const has = {
    zoom,
    rtl,
    shadow,
    frames: depth,
    'cross-origin': hosts.some((host) => host !== 'shop.example'),
    'back on its own site': hosts[1] === 'pay.example' && hosts[0] !== 'pay.example',
    transform: transforms.some((each) => each !== 'none'),
    turned: isTurned,
    'no viewport tag': !viewport,
    'too wide': isWide,
    'inner scroller': hasScroller,
    'cut off': isCut,
  };
  const features = Object.entries(has).flatMap(([name, on]) => (on ? [name] : []));
  return { url: address(depth), pages, density, view, zoom, label, features };
}

/** The box around the pixels that are more than half magenta. */
export async function magentaBox(picture: Uint8Array): Promise<Box> {
  const { data, info } = await sharp(picture).removeAlpha().raw().toBuffer({ resolveWithObject: true });
  const box: Box = [Infinity, Infinity, -Infinity, -Infinity];
  for (let at = 0; at < data.length; at += 3) {
    if (Math.min(data[at]!, data[at + 2]!) - data[at + 1]! < 128) continue;
    const [x, y] = [(at / 3) % info.width, Math.floor(at / 3 / info.width)];
    box.splice(
      0,
      4,
      Math.min(box[0], x),
      Math.min(box[1], y),
      Math.max(box[2], x + 1),
      Math.max(box[3], y + 1),
    );
  }
  return box;
}

export const worstEdge = (a: readonly number[], b: readonly number[]) =>
  Math.max(...a.map((edge, index) => Math.abs(edge - b[index]!)));
