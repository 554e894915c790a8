/** The services that describe one app. Their shapes are Android's; their figures are made up. */
import { DEBUGGABLE, SHOP } from '../../apps';
import { lines, type Tool } from '../../shell/tool';
import { appId } from '../../system/processes';
import { apkPath } from '../pm';

const SHOP_UID = 10_000 + appId(SHOP);

function ofRunningApp(dump: (name: string, pid: number) => string): Tool {
  return ([name = ''], { phone }) => {
    const pid = phone.processes.pidOf(name);
    return pid ? dump(name, pid) : `No process found for: ${name}\n`;
  };
}

const meminfo = ofRunningApp(
  (name, pid) => `Applications Memory Usage (in Kilobytes):
Uptime: 5400000 Realtime: 5400000

** MEMINFO in pid ${pid} [${name}] **
 App Summary
                       Pss(KB)                        Rss(KB)
                        ------                         ------
           Java Heap:    12400                          31200
         Native Heap:    18600                          21900
                Code:     9100                          64800
               Stack:      700                            720
            Graphics:    22000                          22000
       Private Other:     5200
              System:     8000

           TOTAL PSS:    76000            TOTAL RSS:   140620       TOTAL SWAP PSS:        0

 Objects
               Views:       64         ViewRootImpl:        1
         AppContexts:        4           Activities:        1
`,
);

const gfxinfo = ofRunningApp(
  (name, pid) => `Applications Graphics Acceleration Info:
Uptime: 5400000 Realtime: 5400000

** Graphics info for pid ${pid} [${name}] **

Total frames rendered: 400
Janky frames: 12 (3.00%)
50th percentile: 7ms
90th percentile: 12ms
95th percentile: 15ms
99th percentile: 32ms
Number Missed Vsync: 2
Number High input latency: 5
Number Slow UI thread: 7
Number Slow bitmap uploads: 0
Number Slow issue draw commands: 3
Number Frame deadline missed: 12
HISTOGRAM: 5ms=120 7ms=160 12ms=80 15ms=28 32ms=12
`,
);

const packageDump: Tool = ([name = ''], { phone }) => {
  const found = phone.packages.get(name);
  if (!found) return `Unable to find package: ${name}\n`;
  return `Packages:
  Package [${name}] (5a1c0de):
    appId=${10_000 + appId(name)}
    codePath=${apkPath(name).replace('/base.apk', '')}
    versionCode=1 minSdk=26 targetSdk=34
    versionName=${found.version}
    flags=[ ${found.system ? 'SYSTEM ' : ''}${name === DEBUGGABLE ? 'DEBUGGABLE ' : ''}HAS_CODE ALLOW_CLEAR_USER_DATA ]
    lastUpdateTime=2024-01-01 09:30:00
    requested permissions:
      android.permission.INTERNET
      android.permission.CAMERA
      android.permission.POST_NOTIFICATIONS
    install permissions:
      android.permission.INTERNET: granted=true
    User 0: installed=true hidden=false stopped=false notLaunched=false enabled=0
      firstInstallTime=2024-01-01 09:30:00
      runtime permissions:
        android.permission.CAMERA: granted=${found.granted.has('android.permission.CAMERA')}, flags=[ USER_SENSITIVE_WHEN_GRANTED ]
        android.permission.POST_NOTIFICATIONS: granted=${found.granted.has('android.permission.POST_NOTIFICATIONS')}, flags=[ USER_SET ]
`;
};

const dropbox: Tool = (args, { phone }) => {
  const tags = args.filter((word) => /^[a-z]/i.test(word));
  const entries = phone.crashes
    .filter(({ tag }) => tags.length === 0 || tags.includes(tag))
    .map(({ tag, time, text }) => {
      const title = `${new Date(time).toISOString().slice(0, 19).replace('T', ' ')} ${tag} (text, ${text.length} bytes)`;
      return args.includes('--print') ? `${'='.repeat(40)}\n${title}\n${text}\n` : title;
    });
  const head = `Drop box contents: ${phone.crashes.length} entries\nMax entries: 1000\n`;
  return lines([head, ...(entries.length > 0 ? entries : ['(No entries found.)'])]);
};

const SHOP_JOB = `  JOB #u0a${appId(SHOP)}/1: 7b3e1f2 ${SHOP}/.SyncJobService
    Source: uid=u0a${appId(SHOP)} user=0 pkg=${SHOP}
    JobInfo:
      Service: ${SHOP}/.SyncJobService
      PERIODIC: interval=+6h0m0s0ms flex=+6h0m0s0ms
      Requires: charging=false batteryNotLow=true deviceIdle=false
    Required constraints: BATTERY_NOT_LOW TIMING_DELAY CONNECTIVITY [0x90000002]
    Satisfied constraints: BATTERY_NOT_LOW CONNECTIVITY [0x10000002]
    Unsatisfied constraints: TIMING_DELAY [0x80000000]
    Ready: false
`;

export const APP_DUMPS: Record<string, Tool> = {
  alarm: () => `Current Alarm Manager state:
  1 pending alarms:
    RTC_WAKEUP #0: Alarm{3c9d2a1 type 0 origWhen 1704187800000 whenElapsed 9000000 ${SHOP}}
      tag=*walarm*:${SHOP}.DAILY_DEAL
      type=RTC_WAKEUP origWhen=+1h0m0s0ms window=0 repeatInterval=86400000 count=0 flags=0x0
      whenElapsed=+1h0m0s0ms maxWhenElapsed=+1h0m0s0ms
`,
  dropbox,
  gfxinfo,
  jobscheduler: ([name = SHOP]) =>
    `Started users: [0]\nRegistered 1 jobs:\n${name === SHOP ? SHOP_JOB : '  None.\n'}`,
  meminfo,
  netstats: () => `Active interfaces:
  iface=wlan0 ident=[{type=1, wifiNetworkKey="Home network", metered=false, defaultNetwork=true, transports={1}}]
Xt stats:
  History since boot:
  ident=[{type=1, wifiNetworkKey="Home network", metered=false, defaultNetwork=true, transports={1}}] uid=-1 set=ALL tag=0x0
    NetworkStatsHistory: bucketDuration=3600
      st=1704099600 rb=5242880 rp=4100 tb=524288 tp=2300 op=0
BPF map content:
  mAppUidStatsMap:
    uid rxBytes rxPackets txBytes txPackets
    ${SHOP_UID} 4194304 3200 262144 1500
    1000 1048576 900 262144 800
`,
  notification: () => `Current Notification Manager state:
  Notification List:
    NotificationRecord(0x0a1b2c3d: pkg=${SHOP} user=UserHandle{0} id=1 tag=null importance=3 key=0|${SHOP}|1|null|${SHOP_UID}: Notification(channel=deals flags=0x10 vis=PRIVATE))
      uid=${SHOP_UID} userId=0
      notification=
            when=1704101400000
            extras={
                android.title=String (Deals of the week)
                android.text=String (10% off audio until Sunday)
            }
`,
  package: packageDump,
};
