import type { Findings, ReportSection, ReportTopic } from '@shared/diagnostics';
import * as app from './app';
import * as background from './background';
import * as device from './device';
import { describeDropboxEntry, parseDropbox, parseNotifications } from './history';
import * as network from './network';
import type { SectionReader } from './reader';

type Parse = (text: string, name: string, read: SectionReader) => Findings | null | Promise<Findings | null>;
type Section = [title: string, words: string[], parse: Parse];

const detailedCrashes = 30;

/** Entries are printed one at a time, because the reports of ANRs run to megabytes and the newest come last. */
async function readCrashes(listing: string, name: string, read: SectionReader): Promise<Findings | null> {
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
  const own = rows.filter(({ App }) => !name || App === undefined || App === name);
  const scope =
    entries.length > detailedCrashes
      ? `The newest ${detailedCrashes} of ${entries.length} reports were read.`
      : '';
  return {
    rows: own,
    note: `${own.length === 0 ? 'Android has kept no such report.' : ''} ${scope}`.trim() || undefined,
  };
}

const readProcesses: Parse = async (text, name, read) =>
  app.parseAppProcesses(text, name) ?? app.parseAppProcesses((await read.output(['ps'])).text, name);

const readUseByApp: Parse = async (text, _name, read) => {
  const packages = await read.output(['pm', 'list', 'packages', '-U', ...(await read.userOption())]);
  return network.parseNetworkUseByUid(text, network.parseUids(packages.text));
};

export const topicsOfOneApp: ReportTopic[] = ['app', 'background'];

/** `name` is always given for the topics of one app; for crashes and notifications it narrows the list. */
export function readTopic(read: SectionReader, topic: ReportTopic, name = ''): Array<Promise<ReportSection>> {
  const topics: Record<ReportTopic, Section[]> = {
    device: [
      ['System', ['getprop'], device.parseProperties],
      ['Memory', ['cat', '/proc/meminfo'], device.parseMemory],
      ['Storage', ['df', '-k', '/data'], device.parseStorage],
      ['Commands', ['which', ...device.usefulCommands], device.parseCommands],
    ],
    app: [
      ['Version', ['dumpsys', 'package', name], app.parseVersion],
      ['Activities', ['dumpsys', 'activity', 'activities'], app.parseActivities],
      ['Processes', ['ps', '-A', '-o', 'PID,NAME'], readProcesses],
      ['Memory', ['dumpsys', 'meminfo', name], app.parseAppMemory],
      ['Frames', ['dumpsys', 'gfxinfo', name], app.parseFrames],
      ['Permissions', ['dumpsys', 'package', name], app.parsePermissions],
    ],
    background: [
      ['Standby', ['am', 'get-standby-bucket', name], background.parseStandbyBucket],
      ['Idle list', ['dumpsys', 'deviceidle'], background.parseIdleExemption],
      ['Jobs', ['dumpsys', 'jobscheduler', name], background.parseJobs],
      ['Alarms', ['dumpsys', 'alarm'], background.parseAlarms],
    ],
    crashes: [['Crashes and ANRs', ['dumpsys', 'dropbox'], readCrashes]],
    notifications: [['Notifications', ['dumpsys', 'notification'], parseNotifications]],
    power: [
      ['Battery', ['dumpsys', 'battery'], device.parseBattery],
      ['Thermal', ['dumpsys', 'thermalservice'], device.parseThermal],
    ],
    network: [
      ['By network', ['dumpsys', 'netstats'], network.parseNetworkUse],
      ['By app', ['dumpsys', 'netstats'], readUseByApp],
    ],
    connectivity: [
      ['Wi-Fi', ['dumpsys', 'wifi'], network.parseWifi],
      ['Networks', ['dumpsys', 'connectivity'], network.parseConnectivity],
    ],
    doze: [['Doze', ['dumpsys', 'deviceidle'], device.parseDoze]],
  };
  return topics[topic].map(([title, words, parse]) =>
    read.section(title, words, (text) => parse(text, name, read)),
  );
}
