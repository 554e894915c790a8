import { useEffect, type ReactNode } from 'react';
import { create } from 'zustand';
import { inspectorSettings } from '@shared/settings/inspector';
import { LIVE_SOURCES, SOURCE_NAMES, type LiveSource } from '@shared/tree/model';
import { useSettings } from '../bridge';
import { attempt, Button, Dialog, Field, Section, Select, Toggle } from '../ui';

export const sourceOptions = LIVE_SOURCES.map((value) => ({ value, label: SOURCE_NAMES[value] }));

const WHAT_IT_DOES =
  "It installs two APKs of Appium's, replacing other versions of them. While it runs, ports 6790 and 7810 on the phone let anybody on its network see and control it.";

const useConsent = create<{ allowed: boolean; waiting: (() => unknown) | null }>(() => ({
  allowed: false,
  waiting: null,
}));

/** Asks first, when one of the sources is UiAutomator2 and it has not been allowed. */
export function withConsent(sources: LiveSource[], proceed: () => unknown): void {
  if (useConsent.getState().allowed || !sources.includes('uiautomator2')) attempt(proceed);
  else useConsent.setState({ waiting: proceed });
}

export function ConsentDialog(): ReactNode {
  const [{ allowUiAutomator2, releaseAfterSeconds }, update] = useSettings(inspectorSettings);
  const waiting = useConsent((state) => state.waiting);
  useEffect(() => useConsent.setState({ allowed: allowUiAutomator2 }), [allowUiAutomator2]);
  if (!waiting) return null;
  const close = (): void => useConsent.setState({ waiting: null });
  const allow = async (): Promise<void> => {
    close();
    await update({ allowUiAutomator2: true });
    await waiting();
  };
  return (
    <Dialog title="Use the UiAutomator2 server?" className="consent-dialog" onClose={close}>
      <div className="stack">
        <p>It reads a tree without waiting for the screen to rest. {WHAT_IT_DOES}</p>
        <p className="muted">Tapscope stops it after {releaseAfterSeconds} s without a reading.</p>
        <div className="row">
          <span className="grow" />
          <Button onClick={close}>Cancel</Button>
          <Button variant="primary" onClick={() => attempt(allow)}>
            Install and use
          </Button>
        </div>
      </div>
    </Dialog>
  );
}

export function SourcePicker(): ReactNode {
  const [{ source }, update] = useSettings(inspectorSettings);
  return (
    <Select
      label="Tree source"
      value={source}
      options={sourceOptions.with(0, { value: 'dump', label: 'Dump' })}
      onChange={(next) => withConsent([next], () => update({ source: next }))}
    />
  );
}

const releaseOptions = [5, 30, 120, 600].map((value) => ({
  value,
  label: value < 60 ? `${value} seconds` : `${value / 60} minutes`,
}));

export function InspectorSettings(): ReactNode {
  const [settings, update] = useSettings(inspectorSettings);
  const change = (patch: Partial<typeof settings>): void => attempt(() => update(patch));
  return (
    <>
      <Section title="Tree">
        <Field label="Source" hint="Taps by label, prompts and flows use it too.">
          <SourcePicker />
        </Field>
        <Toggle
          label="Read again when the picture settles"
          hint="Turn this off while your own test suite runs: Android allows one reader at a time."
          checked={settings.autoRefresh}
          onChange={(autoRefresh) => change({ autoRefresh })}
        />
      </Section>
      <Section title="UiAutomator2">
        <Toggle
          label="Allow the UiAutomator2 server"
          hint={WHAT_IT_DOES}
          checked={settings.allowUiAutomator2}
          onChange={(allowUiAutomator2) =>
            change({
              allowUiAutomator2,
              ...(!allowUiAutomator2 && settings.source === 'uiautomator2' && { source: 'dump' }),
            })
          }
        />
        <Field label="Stop it when idle for">
          <Select
            label="Stop it when idle for"
            value={settings.releaseAfterSeconds}
            options={releaseOptions}
            onChange={(releaseAfterSeconds) => change({ releaseAfterSeconds })}
          />
        </Field>
      </Section>
      <Section title="android layout">
        <Field label="Path of the android program" hint="Leave it empty to look on the PATH.">
          <input
            defaultValue={settings.androidCli}
            spellCheck={false}
            onBlur={({ target }) => change({ androidCli: target.value.trim() })}
          />
        </Field>
      </Section>
    </>
  );
}
