import type { Findings, ReportSection, ReportTopic } from '@shared/diagnostics';
import * as app from './app';
import * as background from './background';
import * as device from './device';
import { describeDropboxEntry, parseDropbox, parseNotifications } from './history';
import * as network from './network';
import type { SectionReader } from './reader';

const detailedCrashes = 30;

/** Entries are printed one at a time, because the reports of ANRs run to megabytes and the newest come last. */
async function readCrashes(read: SectionReader, listing: string, name?: string): Promise<Findings | null> {
  const entries = parseDropbox(listing);
  if (!entries) return null;
  const rows = [];
  for (const entry of entries.slice(0, detailedCrashes)) {
    const { text } = await read.output(
      ['dumpsys', 'dropbox', '--print', ...entry.time.split(' '), entry.tag],
      256 * 1024,
    );
    const twins = entries.filter(({ time, tag }) => time === entry.time && tag === entry.tag);
    const printed = parseDropbox(text)?.filter(({ time, tag }) => time === entry.time && tag === entry.tag);
    rows.push(
      describeDropboxEntry((printed?.length === twins.length && printed[twins.indexOf(entry)]) || entry),
    );
  }
  const own = rows.filter(({ App }) => name === undefined || App === undefined || App === name);
  const scope =
    entries.length > detailedCrashes
      ? `The newest ${detailedCrashes} of ${entries.length} reports were read.`
      : '';
  return {
    rows: own,
    note: `${own.length === 0 ? 'Android has kept no such report.' : ''} ${scope}`.trim() || undefined,
  };
}

export const topicsOfOneApp: ReportTopic[] = ['app', 'background'];

/** `name` is always given for the topics of one app; for crashes and notifications it narrows the list. */
export function readTopic(
  read: SectionReader,
  topic: ReportTopic,
  name?: string,
): Array<Promise<ReportSection>> {
  const own = name ?? '';
  const ofApp =
    (parse: (text: string, name: string) => Findings | null) =>
    (text: string): Findings | null =>
      parse(text, own);
  switch (topic) {
    case 'device':
      return [
        read.section('System', ['getprop'], device.parseProperties),
        read.section('Memory', ['cat', '/proc/meminfo'], device.parseMemory),
        read.section('Storage', ['df', '-k', '/data'], device.parseStorage),
        read.section('Commands', ['which', ...device.usefulCommands], device.parseCommands),
      ];
    case 'app':
      return [
        read.section('Version', ['dumpsys', 'package', own], ofApp(app.parseVersion)),
        read.section('Activities', ['dumpsys', 'activity', 'activities'], ofApp(app.parseActivities)),
        read.section('Processes', ['ps', '-A', '-o', 'PID,NAME'], async (text) => {
          return (
            app.parseAppProcesses(text, own) ?? app.parseAppProcesses((await read.output(['ps'])).text, own)
          );
        }),
        read.section('Memory', ['dumpsys', 'meminfo', own], app.parseAppMemory),
        read.section('Frames', ['dumpsys', 'gfxinfo', own], app.parseFrames),
        read.section('Permissions', ['dumpsys', 'package', own], ofApp(app.parsePermissions)),
      ];
    case 'background':
      return [
        read.section('Standby', ['am', 'get-standby-bucket', own], background.parseStandbyBucket),
        read.section('Idle list', ['dumpsys', 'deviceidle'], ofApp(background.parseIdleExemption)),
        read.section('Jobs', ['dumpsys', 'jobscheduler', own], ofApp(background.parseJobs)),
        read.section('Alarms', ['dumpsys', 'alarm'], ofApp(background.parseAlarms)),
      ];
    case 'crashes':
      return [
        read.section('Crashes and ANRs', ['dumpsys', 'dropbox'], (text) => readCrashes(read, text, name)),
      ];
    case 'notifications':
      return [
        read.section('Notifications', ['dumpsys', 'notification'], (text) => parseNotifications(text, name)),
      ];
    case 'power':
      return [
        read.section('Battery', ['dumpsys', 'battery'], device.parseBattery),
        read.section('Thermal', ['dumpsys', 'thermalservice'], device.parseThermal),
      ];
    case 'network':
      return [
        read.section('By network', ['dumpsys', 'netstats'], network.parseNetworkUse),
        read.section('By app', ['dumpsys', 'netstats'], async (text) => {
          const packages = await read.output(['pm', 'list', 'packages', '-U', ...(await read.userOption())]);
          return network.parseNetworkUseByUid(text, network.parseUids(packages.text));
        }),
      ];
    case 'connectivity':
      return [
        read.section('Wi-Fi', ['dumpsys', 'wifi'], network.parseWifi),
        read.section('Networks', ['dumpsys', 'connectivity'], network.parseConnectivity),
      ];
    case 'doze':
      return [read.section('Doze', ['dumpsys', 'deviceidle'], device.parseDoze)];
  }
}
