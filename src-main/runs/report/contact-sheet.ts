import { countOf } from '@shared/runs/timeline';
import {
  describeStatus,
  isFault,
  MARK_TITLES,
  summarizeSheet,
  type Sheet,
  type Shot,
} from '@shared/variants/model';
import { findingCard } from './accessibility-report';
import { markup, Markup, outline, page, pictureSymbol, type Content } from './markup';

const style = new Markup(`<style>
body { max-width: 1800px; }
.sheet { display: flex; flex-wrap: wrap; gap: 0 10px; }
.shot { width: 226px; padding: 12px; font-size: 13px; } .shot.across { width: 462px; }
.shot figure svg, .shot figure:focus svg { width: 100%; margin: 8px 0; } .shot:has(figure:focus) { width: 698px; }
.shot ol { margin: 0; padding-left: 20px; } .shot text { fill: #ff2d78; font-weight: 700; stroke: #fff; stroke-width: 0.2em; paint-order: stroke; }
</style>`);

function shotCard(shot: Shot, id: string): Markup {
  const { title, status, size, picture, marks, notes } = shot;
  const letter = size ? Math.min(size.width, size.height) / 14 : 0;
  const boxes = marks.map(
    ({ bounds }, index) =>
      bounds &&
      markup`${outline(bounds)}<text x="${bounds[2] - letter / 5}" y="${bounds[1] + letter}" font-size="${letter}" text-anchor="end">${index + 1}</text>`,
  );
  const figure =
    size &&
    picture &&
    markup`<figure tabindex="0"><svg role="img" aria-label="${title}" viewBox="0 0 ${size.width} ${size.height}">${pictureSymbol(id, picture)}<use href="#${id}" width="${size.width}" height="${size.height}"/>${boxes}</svg></figure>`;
  const tone =
    status === 'sound' ? 'passed' : status === 'marked' ? 'failed' : isFault(shot) ? 'warning' : 'muted';
  return markup`<div class="card shot ${size && size.width > size.height && 'across'}"><h3>${title}</h3><span class="badge ${tone}">${describeStatus(shot)}</span>${figure}
<ol>${marks.map(({ kind, message }) => markup`<li><b>${MARK_TITLES[kind]}:</b> ${message}</li>`)}</ol>${notes.map((note) => markup`<p class="muted">${note}</p>`)}</div>`;
}

function accessibilityOf({ title, accessibility, size, picture }: Shot, id: string): Content {
  if (!accessibility || !size) return null;
  const { findings, unknown } = accessibility;
  return markup`<details><summary>Accessibility, ${title}: ${countOf(findings.length, 'finding')}, ${unknown.length} unknown</summary>
${findings.map((finding) => findingCard(finding, size, picture ? id : null))}${unknown.map(({ message }) => markup`<p class="muted">${message}</p>`)}</details>`;
}

export function contactSheet(sheet: Sheet): string {
  const rows = sheet.rows.map(({ screen, phone, serial, shots }, row) => {
    const each = (draw: (shot: Shot, id: string) => Content): Content =>
      shots.map((shot, column) => draw(shot, `shot-${row}-${column}`));
    return markup`<section><h2>${screen}</h2><p class="muted">${phone} · ${serial}</p><div class="sheet">${each(shotCard)}</div>${each(accessibilityOf)}</section>`;
  });
  const problems = sheet.problems.map(
    ({ serial, message }) => markup`<p class="card alarm">${serial}: ${message}</p>`,
  );
  return page(
    'Variants',
    markup`${style}<h1>Variants</h1><p class="muted">${summarizeSheet(sheet)}</p>${problems}${rows}`,
  );
}
