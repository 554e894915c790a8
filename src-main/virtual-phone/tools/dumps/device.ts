/** The services that describe the hardware. Their shapes are Android's; their figures are made up. */
import { type Battery } from '../../contract';
import type { Call, Tool } from '../../shell/tool';
import { isOn } from '../switches';

const hasWifi = ({ phone }: Call): Promise<boolean> => isOn(phone, 'wifi');

const temperatures = (cpu: number): string => `\tTemperature{mValue=${cpu}, mType=0, mName=CPU, mStatus=0}
\tTemperature{mValue=29.5, mType=2, mName=BATTERY, mStatus=0}
\tTemperature{mValue=31.2, mType=3, mName=SKIN, mStatus=0}`;

function describeBattery({ level, status, plugged }: Battery, overridden: boolean): string {
  return `Current Battery Service state:
${overridden ? "  (UPDATES STOPPED -- use 'reset' to restart)\n" : ''}  AC powered: false
  USB powered: ${plugged}
  Wireless powered: false
  status: ${status}
  health: 2
  present: true
  level: ${level}
  scale: 100
  voltage: 4350
  temperature: 295
  technology: Li-ion
`;
}

export const DEVICE_DUMPS: Record<string, Tool> = {
  battery([command, key, value], { phone }) {
    const real = { level: 100, status: 5, plugged: !phone.has('on-battery') };
    if (command === 'reset') phone.batteryOverride = null;
    else if (command === 'unplug')
      phone.batteryOverride = { ...(phone.batteryOverride ?? real), plugged: false };
    else if (command === 'set' && (key === 'level' || key === 'status'))
      phone.batteryOverride = { ...(phone.batteryOverride ?? real), [key]: Number(value) };
    else if (command === 'set') return `Unknown set option: ${key}\n`;
    else return describeBattery(phone.batteryOverride ?? real, phone.batteryOverride !== null);
    return '';
  },
  location(_args, { phone: { location } }) {
    const place = location && `${location.latitude.toFixed(6)},${location.longitude.toFixed(6)}`;
    const mock = `      last mock location=Location[gps ${place} hAcc=100.0 et=+5m2s mock]\n`;
    return `Location Manager State:\n  Location Providers:\n    gps provider${place ? ' [mock]' : ''}:\n      enabled=true\n${place ? mock : ''}`;
  },
  connectivity: async (_args, call) =>
    (await hasWifi(call))
      ? `Active default network: 100

Current Networks:
  NetworkAgentInfo{network{100}  handle{432902426637}  ni{WIFI CONNECTED extra: } Score(Policies : EVER_VALIDATED&IS_VALIDATED ; KeepConnected : 0)  lp{{InterfaceName: wlan0 LinkAddresses: [ 192.0.2.15/24 ] DnsAddresses: [ /192.0.2.1 ] Domains: null MTU: 1500 }}  nc{[ Transports: WIFI Capabilities: NOT_METERED&INTERNET&NOT_RESTRICTED&TRUSTED&NOT_VPN&VALIDATED ]}}
`
      : 'Active default network: none\n\nCurrent Networks:\n',
  deviceidle: ([part], { phone }) =>
    part === 'whitelist'
      ? 'system,com.android.shell,2000\nsystem,com.android.settings,1000\n'
      : `  Whitelist system apps:
    com.android.shell
    com.android.settings
  mLightEnabled=true  mDeepEnabled=true
  mForceIdle=false
  mScreenOn=${phone.screenOn}
  mScreenLocked=${phone.power.locked}
  mCharging=true
  mState=ACTIVE mLightState=ACTIVE
`,
  thermalservice: () => `IsStatusOverride: false
Thermal Status: 0
Cached temperatures:
${temperatures(41.5)}
HAL Ready: true
Current temperatures from HAL:
${temperatures(38.4)}
Current cooling devices from HAL:
`,
  wifi: async (_args, call) =>
    (await hasWifi(call))
      ? `Wi-Fi is enabled
mWifiInfo SSID: "Home network", BSSID: 02:00:00:00:00:01, MAC: 02:00:00:00:00:00, IP: /192.0.2.15, Security type: 2, Supplicant state: COMPLETED, Wi-Fi standard: 11ax, RSSI: -48, Link speed: 866Mbps, Frequency: 5180MHz, Net ID: 0
`
      : 'Wi-Fi is disabled\n',
};
