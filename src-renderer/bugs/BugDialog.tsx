import { Download } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { previewBugLog, previewBugReport } from '@shared/commands/bugs';
import { revealFile } from '@shared/commands/desktop';
import type { Veil } from '@shared/rewind';
import { countOf, formatDuration } from '@shared/runs/timeline';
import { call, nameOf } from '../bridge';
import { openRunAsFlow } from '../flows/store';
import { openRun } from '../runs/store';
import { formatBytes } from '../tools/store';
import {
  Checkbox,
  CopyTextButton,
  errorInWindow,
  Button,
  Dialog,
  Input,
  joinFacts,
  Notice,
  Pre,
  Segmented,
  Spinner,
  useAnswer,
  useWork,
  Warnings,
} from '../ui';
import { type Draft, stepsOf, titleOf, toReport } from './draft';
import { veilsOf } from './media';
import { ScreenMarker, type Veiled } from './ScreenMarker';
import { StepList } from './StepList';
import { closeDialog, discardReport, edit, reportBug, saveReport, useBug } from './store';

const views = { steps: 'Steps', markdown: 'Ticket', log: 'Log' };

type View = keyof typeof views;

const previewAfterMs = 200;
const shownLogCharacters = 200_000;

/** The text as main will save it, with the secrets masked. */
function usePreview(draft: Draft, view: View): { text: string; logLines: number | null } {
  const load = async (): Promise<{ view: View; text: string; logLines: number | null }> => {
    const report = toReport(draft);
    const { markdown, logLines } = await call(previewBugReport, { report });
    if (view !== 'log') return { view, text: markdown, logLines };
    const log = await call(previewBugLog, { report });
    const cut =
      log.length > shownLogCharacters ? 'Earlier lines are in the report, and not shown here.\n…' : '';
    return { view, text: cut + log.slice(-shownLogCharacters), logLines };
  };
  const { value, error } = useAnswer(null, load, [draft, view], previewAfterMs);
  const text = value?.view === view ? value.text : '';
  return { text: error ? errorInWindow(error) : text, logLines: value?.logLines ?? null };
}

function useVeils({ reader, steps, markings, screen }: Draft): Veil[] {
  const [veils, setVeils] = useState<Veil[]>([]);
  // The screen's tree may settle some of them.
  useWork(() => veilsOf({ reader, steps, markings }).then(setVeils), [reader, steps, markings, screen]);
  return veils;
}

function UncheckedFrames({ draft, veils }: Veiled): ReactNode {
  const { from, to, showsUnchecked } = draft;
  if (!veils.some((veil) => !veil.areas && veil.from < to && veil.to > from)) return null;
  return (
    <Checkbox
      label="Frames that may show a secret"
      title="Text was typed or covered, and no tree tells whether these frames show it."
      checked={showsUnchecked}
      onChange={(on) => edit({ showsUnchecked: on })}
    />
  );
}

function Parts({ draft, veils, logLines }: Veiled & { logLines: number | null }): ReactNode {
  const { parts, screen, facts } = draft;
  const choices = [
    {
      part: 'video',
      label: `Video, ${formatDuration(draft.to - draft.from)}`,
      absent: draft.reader.clip.frameTimes.length === 0,
    },
    {
      part: 'screen',
      label: screen?.treeId ? 'Screen with its tree' : 'Screen, with no tree',
      absent: !screen,
    },
    { part: 'log', label: logLines === null ? 'Log' : `Log, ${countOf(logLines, 'line')}`, absent: false },
  ] as const;
  const about = [
    [facts.App, facts['App version']].join(' ').trim(),
    facts.Device,
    facts.Android && `Android ${facts.Android}`,
  ];
  return (
    <fieldset className="row wrap bugs-parts" aria-label="Included">
      {choices.map(({ part, label, absent }) => (
        <Checkbox
          key={part}
          label={label}
          checked={parts[part] && !absent}
          disabled={absent}
          onChange={(on) => edit({ parts: { ...parts, [part]: on } })}
        />
      ))}
      <UncheckedFrames draft={draft} veils={veils} />
      <p className="hint">{joinFacts(about) || 'Reading the versions…'}</p>
    </fieldset>
  );
}

function Footer({ draft }: { draft: Draft }): ReactNode {
  const { saving, saved } = useBug();
  const leaveFor = (go: (runId: string) => void) => (): void => {
    discardReport();
    if (saved) go(saved.runId);
  };
  const readMarkdown = async (): Promise<string> =>
    (await call(previewBugReport, { report: toReport(draft) })).markdown;
  if (saving) {
    return (
      <footer className="row">
        <progress className="grow" aria-label="Making the video" value={saving.fraction} />
        <Button onClick={() => saving.controller.abort()}>Cancel</Button>
      </footer>
    );
  }
  return (
    <footer className="row">
      {draft.loading > 0 && <Spinner label="Gathering the report" />}
      <output className="grow truncate muted" title={saved?.file}>
        {saved
          ? `Saved ${nameOf(saved.file)}, ${formatBytes(saved.bytes)}.`
          : 'Typed text and known secrets are masked, and covered in pictures and video.'}
      </output>
      {saved && (
        <>
          <Button run={() => call(revealFile, { path: saved.file })}>Show the zip</Button>
          <Button onClick={leaveFor(openRun)}>Open as a run</Button>
          <Button disabled={stepsOf(draft).length === 0} onClick={leaveFor(openRunAsFlow)}>
            Make a flow
          </Button>
        </>
      )}
      <CopyTextButton
        label="Copy Markdown"
        variant={saved ? 'primary' : undefined}
        disabled={draft.loading > 0}
        text={readMarkdown}
        what="the Markdown"
      />
      {!saved && <Button onClick={discardReport}>Discard</Button>}
      {!saved && (
        <Button icon={Download} variant="primary" disabled={draft.loading > 0} run={saveReport}>
          Save the zip…
        </Button>
      )}
    </footer>
  );
}

function Editor({ draft }: { draft: Draft }): ReactNode {
  const saving = useBug((state) => state.saving !== null);
  const [view, setView] = useState<View>('steps');
  const [shown, setShown] = useState('screen');
  const { text, logLines } = usePreview(draft, view);
  const veils = useVeils(draft);
  return (
    <div className="bugs-editor" inert={saving}>
      <div className="stack bugs-words">
        <Input
          aria-label="Title"
          placeholder="What is wrong, in one line"
          value={titleOf(draft)}
          onText={(title) => edit({ title })}
        />
        <textarea
          aria-label="Description"
          placeholder="What you expected, and what happened instead"
          rows={2}
          value={draft.notes}
          onChange={({ target }) => edit({ notes: target.value })}
        />
        <Segmented label="View" value={view} options={views} onChange={setView} />
        <div className="scroll well bugs-view">
          {view === 'steps' ? <StepList draft={draft} shown={shown} onShow={setShown} /> : <Pre>{text}</Pre>}
        </div>
        <Warnings warnings={draft.problems} />
        <Parts draft={draft} veils={veils} logLines={logLines} />
      </div>
      <ScreenMarker draft={draft} veils={veils} shown={shown} onShow={setShown} />
    </div>
  );
}

export function BugDialog(): ReactNode {
  const draft = useBug((state) => state.draft);
  const dialog = useBug((state) => state.dialog);
  if (!draft || dialog === 'closed') return null;
  const startAnew = (): Promise<void> => {
    discardReport();
    return reportBug();
  };
  return (
    <Dialog title="Report a bug" className="bugs-dialog" holdsWork onClose={closeDialog}>
      {dialog === 'reopened' && (
        <Notice choices={{ 'Discard it and report what happened since': startAnew }}>
          This is your unsaved draft from {new Date(draft.reader.clip.to).toLocaleTimeString()}.
        </Notice>
      )}
      <Editor draft={draft} />
      <Footer draft={draft} />
    </Dialog>
  );
}
