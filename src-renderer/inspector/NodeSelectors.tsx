import { useDeferredValue, useMemo, useState, type ReactNode } from 'react';
import { inspectorSettings } from '@shared/settings/inspector';
import { exportSelectors, type ExportedSelector } from '@shared/tree/export-selectors';
import type { SelectorFormat } from '@shared/tree/locators/formats';
import type { UiNode, UiTree } from '@shared/tree/model';
import { useSettings } from '../bridge';
import { useStage } from '../stage/store';
import { Badge, Button, CopyButton, Segmented, Select } from '../ui';

const formats = [
  { value: 'tapscope', label: 'Tapscope' },
  { value: 'css', label: 'CSS' },
  { value: 'xpath', label: 'XPath' },
  { value: 'appium', label: 'Appium' },
  { value: 'uiselector', label: 'UiSelector' },
  { value: 'maestro', label: 'Maestro' },
] as const;

/** A format that does not fit the kind of node gives way to its nearest one. */
const standIns: Record<'web' | 'native', Partial<Record<SelectorFormat, SelectorFormat>>> = {
  web: { uiselector: 'css' },
  native: { css: 'appium', xpath: 'appium' },
};

const languages = { java: 'Java', python: 'Python', javascript: 'JavaScript' };

function Uniqueness({
  selector: { matches, positional },
  whole,
}: {
  selector: ExportedSelector;
  whole: boolean;
}): ReactNode {
  if (matches > 1) return <Badge tone="danger">{matches} matches</Badge>;
  if (!whole) return <Badge title="The tree is truncated, so other matches may be missing">unchecked</Badge>;
  if (!positional) return <Badge tone="success">unique</Badge>;
  return (
    <Badge tone="warning" title="Unique now, but it breaks when the layout changes">
      by position
    </Badge>
  );
}

export function NodeSelectors({ tree, node }: { tree: UiTree; node: UiNode }): ReactNode {
  const [{ selectorFormat: chosen, appiumLanguage }, update] = useSettings(inspectorSettings);
  const [all, setAll] = useState(false);
  const geometry = useStage((stage) => stage.geometry);
  // Holding an arrow key must not wait for each node's selectors.
  const shown = useDeferredValue(useMemo(() => ({ tree, node }), [tree, node]));
  const unfit = standIns[shown.node.web ? 'web' : 'native'];
  const selectorFormat = unfit[chosen] ?? chosen;
  const selectors = useMemo(
    () => exportSelectors(shown.tree, shown.node, selectorFormat, geometry, appiumLanguage),
    [shown, selectorFormat, geometry, appiumLanguage],
  );
  return (
    <section className="node-selectors" aria-label="Selectors">
      <div className="row wrap">
        <Segmented
          label="Selector format"
          value={selectorFormat}
          options={formats.filter(({ value }) => !unfit[value])}
          onChange={(next) => update({ selectorFormat: next })}
        />
        {selectorFormat === 'appium' && (
          <Select
            label="Language"
            value={appiumLanguage}
            options={languages}
            onChange={(next) => update({ appiumLanguage: next })}
          />
        )}
        <span className="grow" />
        {selectors.length > 1 && (
          <Button small variant="quiet" aria-expanded={all} onClick={() => setAll(!all)}>
            {all ? 'Only the best' : `${selectors.length - 1} more`}
          </Button>
        )}
      </div>
      {selectors.length === 0 && (
        <p className="muted">
          {selectorFormat === 'tapscope'
            ? 'No selector can tap this node: it is covered or off the screen, or the tree is truncated.'
            : selectorFormat === 'xpath'
              ? 'XPath cannot enter a shadow root. Take the CSS selector or the Appium code.'
              : 'This node has nothing that the tool could find it by. Pick a labelled node in it or around it.'}
        </p>
      )}
      <ul>
        {selectors.slice(0, all ? undefined : 1).map((selector) => (
          <li key={selector.code} className="row">
            <code className="grow clamp verbatim" title={selector.code}>
              {selector.code}
            </code>
            <Uniqueness selector={selector} whole={tree.status === 'ok'} />
            <CopyButton label="Copy the selector" text={selector.code} what="the selector" />
          </li>
        ))}
      </ul>
    </section>
  );
}
