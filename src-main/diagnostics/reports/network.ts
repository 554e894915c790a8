import type { Findings } from '@shared/diagnostics';
import { blocks, factsIf, listed, number, word } from './text';

const byTraffic = (a: { 'Received (bytes)': number }, b: { 'Received (bytes)': number }): number =>
  b['Received (bytes)'] - a['Received (bytes)'];

const networkTypes: Record<string, string> = {
  0: 'mobile',
  1: 'Wi-Fi',
  9: 'Ethernet',
  17: 'VPN',
  MOBILE: 'mobile',
  WIFI: 'Wi-Fi',
};

export function parseNetworkUse(text: string): Findings | null {
  const [history] = blocks(text, /^Xt stats:/);
  if (history === undefined) return null;
  const totals = new Map<string, { Network: string; 'Received (bytes)': number; 'Sent (bytes)': number }>();
  for (const network of blocks(history, /^ +ident=/)) {
    const type = word(network, /\btype=(\w+)/) ?? 'unknown';
    const name = Object.hasOwn(networkTypes, type) ? (networkTypes[type] ?? type) : `type ${type}`;
    const buckets = [...network.matchAll(/ (?:rb|rxBytes)=(\d+) .{0,40}?(?:tb|txBytes)=(\d+)/g)];
    if (buckets.length === 0) return null;
    const total = totals.get(name) ?? { Network: name, 'Received (bytes)': 0, 'Sent (bytes)': 0 };
    for (const [, received, sent] of buckets) {
      total['Received (bytes)'] += Number(received);
      total['Sent (bytes)'] += Number(sent);
    }
    totals.set(name, total);
  }
  const active = listed(text, /^Active interfaces:/).flatMap((line) => word(line, /^iface=(\S+)/) ?? []);
  return {
    facts: { 'Active interfaces': active.join(', ') || 'none' },
    rows: [...totals.values()].sort(byTraffic),
    note:
      totals.size > 0
        ? 'Since the device started, up to its last poll.'
        : 'No traffic has been recorded yet.',
  };
}

export function parseNetworkUseByUid(text: string, packages: Map<number, string[]>): Findings | null {
  const [header, ...lines] = listed(text, /^ +mAppUidStatsMap:$/);
  if (header !== 'uid rxBytes rxPackets txBytes txPackets') return null;
  const rows = lines.flatMap((line) => {
    const [, uid, received, sent] = /^(\d+) (\d+) \d+ (\d+) \d+$/.exec(line) ?? [];
    if (uid === undefined) return [];
    const [name, ...others] = packages.get(Number(uid)) ?? [];
    const App = others.length > 0 ? `${name} and ${others.length} more` : name;
    return [{ App, Uid: Number(uid), 'Received (bytes)': Number(received), 'Sent (bytes)': Number(sent) }];
  });
  return { rows: rows.sort(byTraffic), note: 'Since the device started.' };
}

export function parseUids(text: string): Map<number, string[]> {
  const packages = new Map<number, string[]>();
  for (const [, name = '', uid] of text.matchAll(/^package:(\S+) uid:(\d+)/gm)) {
    packages.set(Number(uid), [...(packages.get(Number(uid)) ?? []), name]);
  }
  return packages;
}

export function parseWifi(text: string): Findings | null {
  const state = word(text, /^Wi-Fi is (\w+)/m);
  const info = word(text, /^ *mWifiInfo:? (.*)/m) ?? '';
  const supplicant = word(info, /Supplicant state: (\w+)/);
  // Without a connection Android prints placeholders, such as -127 dBm.
  const link = supplicant === 'COMPLETED' ? info : '';
  return factsIf(state ?? supplicant, {
    'Wi-Fi': state,
    Connection: supplicant === 'COMPLETED' ? 'connected' : supplicant?.toLowerCase(),
    Network: word(link, /\bSSID: "?(.{0,100}?)"?, BSSID/),
    'Signal (dBm)': number(link, /RSSI: (-\d+)/),
    'Link speed (Mbit/s)': number(link, /, Link speed: (\d+)/),
    'Frequency (MHz)': number(link, /Frequency: (\d+)/),
  });
}

export function parseConnectivity(text: string): Findings | null {
  const active = word(text, /^Active default network: (\w+)/m);
  if (active === undefined) return null;
  const rows = listed(text, /^Current Networks:/)
    .filter((line) => line.startsWith('NetworkAgentInfo'))
    .map((line) => {
      const capabilities = word(line, /Capabilities: (\S+)/)?.split('&');
      return {
        Id: word(line, /network\{(\d+)\}/),
        Transport: word(line, /Transports: (\S+)/),
        Interface: word(line, /InterfaceName: (\S+)/),
        Addresses: word(line, /LinkAddresses: \[([^\]]*)\]/),
        DNS: word(line, /DnsAddresses: \[([^\]]*)\]/)?.replaceAll('/', ''),
        'Reaches the internet': capabilities?.includes('VALIDATED'),
        Metered: capabilities && !capabilities.includes('NOT_METERED'),
      };
    });
  return { facts: { 'Default network': active }, rows };
}
