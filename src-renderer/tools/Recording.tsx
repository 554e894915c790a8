import { CircleStop, Video, X } from 'lucide-react';
import { type ReactNode } from 'react';
import { create } from 'zustand';
import { revealFile } from '@shared/commands/desktop';
import {
  type RecordedVideo,
  type Recording,
  recordings,
  startVideo,
  stopVideo,
} from '@shared/commands/recording';
import { formatDuration } from '@shared/runs/timeline';
import { call, subscribe, useTopic } from '../bridge';
import { useWorkspace } from '../shell/workspace';
import { Badge, IconButton, Notice, useNow } from '../ui';
import { formatBytes } from './store';
import { saveAs } from './transfers';

/** The finished video of each device, by its serial. */
const useFinished = create<Record<string, RecordedVideo | undefined>>(() => ({}));

function stagedAmong(
  all: Recording[] = [],
  { device, display } = useWorkspace.getState(),
): Recording | undefined {
  return all.find(({ serial, displayId }) => serial === device && displayId === display);
}

function useRecording(): Recording | undefined {
  return stagedAmong(useTopic(recordings), useWorkspace());
}

export async function toggleRecording(): Promise<void> {
  let current: Recording | undefined;
  subscribe(recordings, (all) => (current = stagedAmong(all)))();
  if (current) useFinished.setState({ [current.serial]: await call(stopVideo, {}) });
  else await call(startVideo, {});
}

export function RecordButton(): ReactNode {
  const recording = useRecording();
  return (
    <IconButton
      className={recording && 'tools-recording'}
      icon={recording ? CircleStop : Video}
      label={recording ? 'Finish the video' : 'Record a video'}
      run={toggleRecording}
    />
  );
}

function Elapsed({ recording }: { recording: Recording }): ReactNode {
  const now = useNow(500);
  if (recording.over) return <Badge tone="warning">Recording ended</Badge>;
  const clock = new Date(Math.max(0, now - recording.startedAt)).toISOString().slice(14, 19);
  return <Badge tone="danger">REC {clock}</Badge>;
}

export function RecordingTime(): ReactNode {
  const recording = useRecording();
  return recording && <Elapsed recording={recording} />;
}

/** For a device's row, since its recording goes on while another device is on the stage. */
export function RecordingBadge({ serial }: { serial: string }): ReactNode {
  const recording = useTopic(recordings)?.find((each) => each.serial === serial);
  if (!recording) return null;
  return (
    <Badge
      tone={recording.over ? 'warning' : 'danger'}
      title={
        recording.over ? 'Its recording has ended, and waits to be saved' : 'Its screen is being recorded'
      }
    >
      REC
    </Badge>
  );
}

export function RecordedNotice(): ReactNode {
  const device = useWorkspace((workspace) => workspace.device);
  const video = useFinished((finished) => (device === null ? undefined : finished[device]));
  if (!video || device === null) return null;
  const { file } = video;
  const choices = { 'Save as…': () => saveAs(file), Show: () => call(revealFile, { path: file }) };
  const forget = (): void => useFinished.setState({ [device]: undefined });
  const dismiss = <IconButton small icon={X} label="Dismiss the video" onClick={forget} />;
  return (
    <Notice tone={video.warnings.length > 0 ? 'warning' : 'success'} choices={choices} action={dismiss}>
      Recorded {formatDuration(video.durationMs)}, {formatBytes(video.bytes)}. {video.warnings.join(' ')}
    </Notice>
  );
}
