/** What takes the focus in a pane, the first choice first: its main list or field, its open tab, any control. */
const landings = [
  '.stage-drive textarea, [role=tree], [role=listbox], .xterm textarea, #agent-answer',
  '#agent-prompt, [role=tab][aria-selected=true]',
  'button:enabled, input:enabled',
];

function landingOf(pane: Element): HTMLElement | undefined {
  return landings
    .flatMap((selector) => [...pane.querySelectorAll<HTMLElement>(selector)])
    .find((element) => element.checkVisibility({ visibilityProperty: true }));
}

/** Moves the focus to the next or the previous pane that is in sight. */
export function focusPane(step: 1 | -1): void {
  const panes = [...document.querySelectorAll('[data-pane]')].filter(landingOf);
  const at = panes.findIndex((pane) => pane.contains(document.activeElement));
  const next = panes.at(at < 0 && step < 0 ? -1 : (at + step) % panes.length);
  if (next) landingOf(next)?.focus({ focusVisible: true });
}
