import { type ReactNode, useState } from 'react';
import { reportFiles } from '@shared/bug-report';
import { loadReportFile } from '@shared/commands/runs';
import { call } from '../bridge';
import { CopyTextButton, Pre, useImageUrl, useWork, Video } from '../ui';
import { useStored } from './use-stored';

type ReportFile = (typeof reportFiles)[keyof typeof reportFiles];

/** Null when the run has no such file, and undefined until that is known. */
export function useReportFile(runId: string, name: ReportFile): Uint8Array | null | undefined {
  return useStored(() => call(loadReportFile, { runId, name }), runId).value;
}

/** What a bug report holds beside its steps and its log. */
export function ReportView({ runId, markdown }: { runId: string; markdown: Uint8Array }): ReactNode {
  const screen = useImageUrl(useReportFile(runId, reportFiles.screen));
  // Loaded once, or it would start again whenever another run is stored.
  const [video, setVideo] = useState<Uint8Array | null>(null);
  useWork(() => call(loadReportFile, { runId, name: reportFiles.video }).then(setVideo), [runId]);
  const text = new TextDecoder().decode(markdown);
  return (
    <div className="scroll padded stack runs-report">
      <div className="row">
        {video && <Video bytes={video} />}
        {screen && <img src={screen} alt="The screen, as the tester marked it" />}
      </div>
      <div className="row">
        <CopyTextButton small label="Copy Markdown" text={text} what="the Markdown" />
      </div>
      <Pre>{text}</Pre>
    </div>
  );
}
