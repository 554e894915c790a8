import type { ReactNode } from 'react';
import { create } from 'zustand';
import { chooseTreeSource, removeUiAutomator2 } from '@shared/commands/devices';
import { type TreeAccess, treeAccess, UIAUTOMATOR2_TERMS } from '@shared/devices';
import { inspectorSettings } from '@shared/settings/inspector';
import { PHONE_SOURCES, SOURCE_NAMES, type PhoneSource } from '@shared/tree/model';
import { describeFallback } from '@shared/tree/sources';
import { call, useSettings, useTopic } from '../bridge';
import { useWorkspace } from '../shell/workspace';
import {
  attempt,
  Button,
  Dialog,
  Field,
  InputField,
  Notice,
  Section,
  Select,
  SelectField,
  toast,
  Toggle,
} from '../ui';

const sourceOptions = PHONE_SOURCES.map((value) => ({
  value,
  label: { ...SOURCE_NAMES, live: 'Live (quick)', dump: 'Basic (slow)' }[value],
}));
const HOW_TO_REMOVE = 'To remove it, open Settings, then Inspector.';

const useConsent = create(() => ({ asking: false }));

/** Of the phone that is shown. */
export function useTreeAccess(): TreeAccess | undefined {
  const device = useWorkspace((workspace) => workspace.device);
  const all = useTopic(treeAccess);
  return device === null ? undefined : all?.[device];
}

function choose(source: PhoneSource): void {
  attempt(() => call(chooseTreeSource, { source }));
}

export function ConsentDialog(): ReactNode {
  const [{ releaseAfterSeconds }] = useSettings(inspectorSettings);
  const asking = useConsent((state) => state.asking);
  if (!asking) return null;
  const close = (): void => useConsent.setState({ asking: false });
  const allow = (): void => {
    close();
    choose('uiautomator2');
  };
  return (
    <Dialog title="Use UiAutomator2 on this phone?" onClose={close} stack>
      <p>It reads a tree without waiting for the screen to rest. {UIAUTOMATOR2_TERMS}</p>
      <p className="muted">
        Tapscope stops it after {releaseAfterSeconds} s without a reading. {HOW_TO_REMOVE}
      </p>
      <div className="row">
        <span className="grow" />
        <Button onClick={close}>Cancel</Button>
        <Button variant="primary" onClick={allow}>
          Install and use
        </Button>
      </div>
    </Dialog>
  );
}

export function SourcePicker(): ReactNode {
  const access = useTreeAccess();
  if (!access) return null;
  return (
    <Select
      label="Tree source"
      value={access.source}
      options={sourceOptions}
      onChange={(next) =>
        next === 'uiautomator2' && !access.allowsServer ? useConsent.setState({ asking: true }) : choose(next)
      }
    />
  );
}

/** Why the dump stands in, and the offer of a faster source with all that a user must know to accept it. */
function Fallback({ reason }: { reason: string }): ReactNode {
  return (
    <Notice tone="accent">
      <div className="stack" data-testid="fast-tree-offer">
        <span>{describeFallback(reason)}</span>
        <span className="muted">
          UiAutomator2 is quick too. {UIAUTOMATOR2_TERMS} {HOW_TO_REMOVE}
        </span>
        <div className="row wrap">
          <Button small variant="primary" onClick={() => choose('uiautomator2')}>
            Use UiAutomator2
          </Button>
          <Button small onClick={() => choose('live')}>
            Try again
          </Button>
          <Button small onClick={() => choose('dump')}>
            Keep Basic
          </Button>
        </div>
      </div>
    </Notice>
  );
}

export function SourceNotices(): ReactNode {
  const access = useTreeAccess();
  if (!access) return null;
  if (access.released)
    return <Notice>The screen’s elements are left to other tools. The list of phones has the switch.</Notice>;
  if (access.avoided) return <Notice>{access.avoided} The tree is read only when you ask.</Notice>;
  return access.fallback && <Fallback reason={access.fallback} />;
}

/** For somebody who is not looking at the Inspector, as during a run. */
export function SlowTreeNotice(): ReactNode {
  const { fallback, chosen } = useTreeAccess() ?? {};
  const hidden = useWorkspace(({ tab, presentation }) => tab === 'inspector' || presentation);
  if (!fallback || chosen || hidden) return null;
  return (
    <Notice tone="accent">
      <div className="stack">
        {describeFallback(fallback)}
        <div className="row wrap">
          <Button small onClick={() => useConsent.setState({ asking: true })}>
            Speed up…
          </Button>
          <Button small variant="quiet" onClick={() => choose('dump')}>
            Keep Basic
          </Button>
        </div>
      </div>
    </Notice>
  );
}

const releaseOptions = [5, 30, 120, 600].map((value) => ({
  value,
  label: value < 60 ? `${value} seconds` : `${value / 60} minutes`,
}));

async function removeServer(): Promise<void> {
  const { removed } = await call(removeUiAutomator2, {});
  toast(
    removed.length > 0 ? 'UiAutomator2 was removed from the phone.' : 'UiAutomator2 is not on this phone.',
  );
}

export function InspectorSettings(): ReactNode {
  const [settings, update] = useSettings(inspectorSettings);
  const hasDevice = useTreeAccess() !== undefined;
  return (
    <>
      <Section title="Tree">
        {hasDevice && (
          <Field label="Source for this phone" hint="Taps by label, prompts and flows use it too.">
            <SourcePicker />
          </Field>
        )}
        <Toggle
          label="Read again when the picture changes"
          hint="While you drive, inspect, search or show boxes."
          checked={settings.autoRefresh}
          onChange={(autoRefresh) => update({ autoRefresh })}
        />
        <SelectField
          label="Let other tools read it when idle for"
          value={settings.releaseAfterSeconds}
          options={releaseOptions}
          onChange={(releaseAfterSeconds) => update({ releaseAfterSeconds })}
        />
      </Section>
      <Section title="UiAutomator2">
        <Toggle
          label="Allow it on every phone without asking"
          hint={UIAUTOMATOR2_TERMS}
          checked={settings.allowUiAutomator2}
          onChange={(allowUiAutomator2) =>
            update({
              allowUiAutomator2,
              ...(!allowUiAutomator2 && settings.source === 'uiautomator2' && { source: 'live' }),
            })
          }
        />
        <div className="row">
          <Button disabled={!hasDevice} run={removeServer}>
            Remove it from this phone
          </Button>
        </div>
      </Section>
      <Section title="android layout">
        <InputField
          label="Path of the android program"
          hint="Leave it empty to look on the PATH."
          defaultValue={settings.androidCli}
          spellCheck={false}
          onDone={(text) => update({ androidCli: text.trim() })}
        />
      </Section>
    </>
  );
}
