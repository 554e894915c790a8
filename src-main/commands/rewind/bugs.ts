import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { redact } from '@main/diagnostics/redact';
import { readFacts } from '@main/diagnostics/rewind/facts';
import { veilsOf } from '@main/diagnostics/rewind/veils';
import { addRun, filesOf, importRun } from '@main/runs/archive';
import { Masker } from '@main/runs/masker';
import { writeOutput } from '@main/support/write-output';
import {
  type BugReport,
  dropBugDraft,
  keepBugDraft,
  previewBugLog,
  previewBugReport,
  readBugDraft,
  readBugFacts,
  readBugScreen,
  readBugVeils,
  rewordBugDraft,
  saveBugDraft,
  saveBugReport,
  type SavedReport,
} from '@shared/commands/bugs';
import type { RunSummary } from '@shared/runs/model';
import type { Observation } from '@shared/observation';
import { type Command, implement, type Services } from '../command';
import { DraftFile } from './draft-file';
import { Report } from './report';
import type { Rewinds } from './rewinds';

async function zipFolder(folder: string): Promise<Uint8Array> {
  const { zipSync } = await import('fflate');
  const entries: Parameters<typeof zipSync>[0] = {};
  for (const path of await filesOf(folder))
    entries[path] = [await readFile(join(folder, path)), { level: /\.(mp4|png|jpg)$/.test(path) ? 0 : 6 }];
  return zipSync(entries);
}

export function createBugCommands({ runs, vault, home, onClose }: Services, rewinds: Rewinds): Command[] {
  const reportOf = (report: BugReport): Report =>
    new Report(report, rewinds.held(report.clipId), vault.known);
  const draft = new DraftFile(home);
  onClose(() => draft.inTurn(() => {}));

  async function saveZip({ id: runId }: RunSummary, file: string): Promise<SavedReport> {
    try {
      const zip = await zipFolder(runs.folder(runId));
      await writeOutput(file, zip);
      return { file, runId, bytes: zip.length };
    } catch (error) {
      // The tester saves again elsewhere, which would store it twice.
      await runs.remove(runId);
      throw error;
    }
  }

  return [
    implement(readBugFacts, async ({ clipId }, context) =>
      readFacts((await context.phone()).adb, rewinds.held(clipId).clip, context.signal),
    ),

    implement(readBugScreen, async ({ clipId }, context) => {
      const phone = await context.phone();
      const { signal } = context;
      const held = rewinds.held(clipId);
      const look = (): Promise<Observation> => phone.screen.look({ tree: 'optional', signal });
      // Unless a secret must be placed in it, the picture comes first: it is of the moment when the tester asked.
      const before = veilsOf(held).length > 0 ? (await look()).tree : null;
      const picture = await phone.capture({ mime: 'image/png', lossless: true, signal });
      const observation = { ...(await look()), picture };
      held.present = { at: picture.capturedAt, before, after: observation.tree };
      if (observation.tree?.status !== 'ok') return { observation, treeId: null };
      held.trees.set(observation.id, observation.tree);
      return { observation, treeId: observation.id };
    }),

    implement(previewBugReport, ({ report }) => {
      const { markdown, captions, logLines } = reportOf(report);
      return { markdown, captions, logLines };
    }),

    implement(readBugVeils, ({ clipId, shown, covers }) => veilsOf(rewinds.held(clipId), shown, covers)),

    implement(previewBugLog, ({ report }) => reportOf(report).log),

    implement(saveBugReport, async ({ report, media, out }, context) => {
      const { events, files } = reportOf(report).assemble(media);
      return saveZip(await addRun(runs, events, files), context.path(out));
    }),

    implement(keepBugDraft, ({ report, media }) => {
      const parts = { ...report.parts, video: media.video !== null, screen: media.screen !== null };
      return draft.keep(reportOf({ ...report, parts }).assemble(media));
    }),
    implement(readBugDraft, () => draft.read()),
    implement(rewordBugDraft, ({ markdown }) => draft.reword(redact(new Masker(vault.known).text(markdown)))),
    implement(dropBugDraft, () => draft.remove()),
    implement(saveBugDraft, async ({ out }, context) =>
      saveZip(await draft.inTurn(() => importRun(runs, draft.path)), context.path(out)),
    ),
  ];
}
