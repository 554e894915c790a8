/** The draft that was open when Tapscope last quit. Its clip has gone, so only its words can still be changed. */
import { Download } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { create } from 'zustand';
import {
  dropBugDraft,
  type KeptDraft,
  readBugDraft,
  rewordBugDraft,
  saveBugDraft,
} from '@shared/commands/bugs';
import { call } from '../bridge';
import { readOnly } from '../shell/read-only';
import {
  attempt,
  Button,
  CopyTextButton,
  Dialog,
  ErrorNotice,
  Notice,
  toast,
  useImageUrl,
  Video,
} from '../ui';
import { pickZip, reportBug } from './store';

type Earlier = KeptDraft | { error: unknown };

const store = create<{ earlier: Earlier | null; shown: boolean }>(() => ({ earlier: null, shown: false }));

export const useEarlierDraft = readOnly(store);

let loading: Promise<void> | undefined;

function load(): Promise<void> {
  return (loading ??= call(readBugDraft, {})
    .catch((error: unknown) => ({ error }))
    .then((earlier) => store.setState({ earlier })));
}

/** A new report would replace an earlier draft, so that is shown first. */
export async function continueOrReport(options?: Parameters<typeof reportBug>[0]): Promise<void> {
  await load();
  if (store.getState().earlier) store.setState({ shown: true });
  else await reportBug(options);
}

async function discard(): Promise<void> {
  await call(dropBugDraft, {});
  store.setState({ earlier: null, shown: false });
}

function Editor({ draft }: { draft: KeptDraft }): ReactNode {
  const { video } = draft;
  const screen = useImageUrl(draft.screen);
  const reword = (markdown: string): void => {
    store.setState({ earlier: { ...draft, markdown } });
    attempt(() => call(rewordBugDraft, { markdown }));
  };
  const save = async (): Promise<void> => {
    const out = await pickZip(draft.at);
    if (!out) return;
    toast(`Saved ${(await call(saveBugDraft, { out })).file}`);
    await discard();
  };
  return (
    <>
      <div className="bugs-editor">
        <textarea
          className="mono"
          aria-label="Ticket"
          spellCheck={false}
          value={draft.markdown}
          onChange={({ target }) => reword(target.value)}
        />
        <div className="well bugs-picture">
          {video ? (
            <Video bytes={video} />
          ) : (
            screen && <img src={screen} alt="The screen, as you marked it" />
          )}
        </div>
      </div>
      <footer className="row">
        <span className="grow muted">{!video && 'It has no video.'}</span>
        <CopyTextButton label="Copy Markdown" text={draft.markdown} what="the Markdown" />
        <Button run={discard}>Discard</Button>
        <Button icon={Download} variant="primary" run={save}>
          Save the zip…
        </Button>
      </footer>
    </>
  );
}

export function EarlierDraft(): ReactNode {
  const { earlier, shown } = store();
  useEffect(() => void load(), []);
  if (!earlier || !shown) return null;
  const startAnew = { 'Discard it and report what happened since': () => discard().then(() => reportBug()) };
  return (
    <Dialog
      title="Report a bug"
      className="bugs-dialog"
      holdsWork
      onClose={() => store.setState({ shown: false })}
    >
      {'error' in earlier ? (
        <>
          <p>Your unsaved draft cannot be opened. It is bug-draft.zip, in the data folder.</p>
          <ErrorNotice error={earlier.error} choices={startAnew} />
        </>
      ) : (
        <>
          <Notice choices={startAnew}>
            This is your unsaved draft from {new Date(earlier.at).toLocaleString()}.
          </Notice>
          <Editor draft={earlier} />
        </>
      )}
    </Dialog>
  );
}
