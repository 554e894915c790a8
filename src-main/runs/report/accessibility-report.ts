import { loadSharp } from '@main/device/images';
import type { AuditedScreen } from '@main/diagnostics/accessibility/audit-observation';
import { RULES, type Finding } from '@shared/accessibility/model';
import { closeUp, formatBounds } from '@shared/geometry/bounds';
import type { Size } from '@shared/geometry/spaces';
import { countOf } from '@shared/runs/timeline';
import { markup, outline, page, pictureSymbol, type Content, type Markup } from './markup';

/** `pictureId` names a symbol of the page that shows the whole screen. */
export function findingCard(finding: Finding, screen: Size, pictureId: string | null): Markup {
  const { rule, element, bounds, measured, message, cure, key, accepted } = finding;
  const view = closeUp(bounds, screen);
  const picture =
    pictureId &&
    markup`<figure class="wide"><svg role="img" aria-label="${element}" viewBox="${view[0]} ${view[1]} ${view[2] - view[0]} ${view[3] - view[1]}"><use href="#${pictureId}" width="${screen.width}" height="${screen.height}"/>${outline(bounds)}</svg></figure>`;
  return markup`<div class="card step"><div><h3>${RULES[rule].title}: ${measured} ${accepted && markup`<span class="badge muted">Accepted</span>`}</h3>
<p>${element} <span class="muted">${formatBounds(bounds)}</span></p><p>${message}</p><p>${cure}</p><p class="muted">Key: ${key}</p></div>${picture}</div>`;
}

async function section({ observation, findings, unknown }: AuditedScreen, index: number): Promise<Content> {
  const { picture, geometry, foreground } = observation;
  const id = picture && findings.length > 0 ? `screen-${index}` : null;
  const jpeg =
    id &&
    (await (await loadSharp())(picture?.bytes).jpeg({ quality: 85, chromaSubsampling: '4:4:4' }).toBuffer());
  const rows = unknown.map(
    ({ rule, bounds, message }) =>
      markup`<tr><td>${RULES[rule].title}<td>${bounds && formatBounds(bounds)}<td>${message}</tr>`,
  );
  return markup`<section><h2>${foreground?.activity ?? foreground?.package ?? `Screen ${index + 1}`}</h2>
${jpeg && markup`<svg class="defs" aria-hidden="true">${pictureSymbol(id, jpeg)}</svg>`}
${findings.toSorted((a, b) => Number(a.accepted) - Number(b.accepted)).map((finding) => findingCard(finding, geometry.input, id))}
${rows.length > 0 && markup`<details class="card"><summary>${rows.length} that could not be measured</summary><table>${rows}</table></details>`}</section>`;
}

export async function accessibilityReport(screens: AuditedScreen[]): Promise<string> {
  const findings = screens.flatMap((screen) => screen.findings);
  const fresh = findings.filter(({ accepted }) => !accepted).length;
  const sections: Content[] = [];
  for (const [index, screen] of screens.entries())
    if (screen.findings.length + screen.unknown.length > 0) sections.push(await section(screen, index));
  return page(
    'Accessibility report',
    markup`<h1>Accessibility report</h1><p class="muted">${countOf(fresh, 'finding')} on ${countOf(screens.length, 'screen')}, and ${findings.length - fresh} accepted.</p>${sections}`,
  );
}
